import { createReadStream } from 'node:fs';
import { decodeText } from '@perfbot/formats/decode-text';
import { InputError } from './input-error.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Reads a file, or standard input for null, in whichever encoding an editor saved it. */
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
  return decodeText(Buffer.concat(chunks));
}
