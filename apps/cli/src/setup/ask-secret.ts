import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';

/** A line of standard input, which a terminal doesn't show. Empty when there is none. */
export async function askSecret(question: string): Promise<string> {
  const terminal = Boolean(process.stdin.isTTY);
  const output = new Writable({ write: (_text, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal });
  if (terminal) process.stderr.write(question);
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (terminal) process.stderr.write('\n');
  return value;
}
