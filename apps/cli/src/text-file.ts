import { createReadStream } from 'node:fs';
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
  return decode(Buffer.concat(chunks));
}

export function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  // Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) {
    return new TextDecoder('utf-16le').decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) {
    return new TextDecoder('utf-16be').decode(bytes);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Streaming avoids a shortcut in some Node releases that reads this encoding as Latin-1.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}
