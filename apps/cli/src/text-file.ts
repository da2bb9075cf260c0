import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { InputError } from '@perfbot/contracts';
import { decodeText } from '@perfbot/formats/decode-text';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Reads a file, or standard input for null. It refuses one in which characters would be lost. */
export async function readTextFile(path: string | null, maxBytes: number): Promise<string> {
  const name = path ?? 'standard input';
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === null ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new InputError(`Can't read ${name}: ${REASONS[code] ?? message}.`);
  }
  if (size > maxBytes) throw new InputError(`Can't read ${name}: the limit is ${maxBytes.toLocaleString('en')} bytes.`);
  const bytes = Buffer.concat(chunks);
  const text = decodeText(bytes);
  // UTF-16 with no mark passes for UTF-8 with zeros. A log may be cut off within its last character.
  const lost = text.search(isUtf8(bytes) ? /^.?\0/s : /^.?\0|\ufffd(?!$)/s);
  if (lost === -1) return text;
  const line = text.slice(0, lost).split('\n').length;
  throw new InputError(
    `Can't read ${name}: line ${line} is not UTF-8. Save it as UTF-8 text, or a sheet as CSV UTF-8.`,
  );
}
