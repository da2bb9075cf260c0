// Every tool is one `perfbot run`, in a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { SNIPPET_LANGUAGES } from '@perfbot/harnesses/syntaxes';

const LINES_KEPT = 20;

export interface RunCall {
  /** By flag. A list repeats it, and `true` gives it no value. */
  flags: Record<string, string | string[] | boolean | undefined>;
  snippet?: { language: string; code: string };
  signal: AbortSignal;
  onLine(line: string): void;
}

/** Each value is joined to its flag, so that none is taken for another flag. */
const argumentsOf = (flags: RunCall['flags']): string[] =>
  Object.entries(flags).flatMap(([flag, given]) =>
    [given ?? []]
      .flat()
      .flatMap((value) => (value === false ? [] : value === true ? `--${flag}` : `--${flag}=${value}`)),
  );

/** Resolves with the JSON that it printed. Once stopped, it rejects only when all that it started has ended. */
export async function callRun({ snippet, ...call }: RunCall): Promise<unknown> {
  if (!snippet) return run(call);
  const folder = await mkdtemp(join(tmpdir(), 'perfbot-snippet-'));
  try {
    const file = join(folder, `snippet${SNIPPET_LANGUAGES.find(({ id }) => id === snippet.language)?.extensions[0]}`);
    await writeFile(file, snippet.code);
    return await run({ ...call, flags: { ...call.flags, snippet: file } });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function run({ flags, signal, onLine }: RunCall): Promise<unknown> {
  signal.throwIfAborted();
  // In a group of its own, or a terminal's Ctrl-C would reach it twice, and end it before it has cleared up.
  const child = spawn(process.execPath, [process.argv[1] ?? '', 'run', '--json', ...argumentsOf(flags)], {
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const stop = (): void => void child.kill('SIGINT');
  signal.addEventListener('abort', stop, { once: true });
  const lines: string[] = [];
  createInterface(child.stderr).on('line', (line) => {
    if (lines.push(line) > LINES_KEPT) lines.shift();
    onLine(line.trim());
  });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  if (output === '') throw new Error(`perfbot run ended with no report.\n${lines.join('\n')}`);
  const printed = JSON.parse(output);
  if (printed.error) throw new Error(printed.error);
  return printed;
}
