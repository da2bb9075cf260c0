import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';

const CHUNK_BYTES = 64 * 1024;

// The checksum is computed on the event loop, so a file goes in a piece at a time.
function* chunksOf(text: string): Generator<Buffer> {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

/** Creates the folder if need be. The file at `path` is whole or absent, never half written. */
export async function writeZip(files: Record<string, string>, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(files)) {
    const mode = text.startsWith('#!') ? 0o100755 : 0o100644;
    zip.addReadStreamLazy(name, { mode }, (provide) =>
      provide(null, Readable.from(chunksOf(text), { objectMode: false })),
    );
  }
  zip.end();

  const partial = `${path}.${randomUUID()}.partial`;
  const output = createWriteStream(partial);
  zip.on('error', (error: Error) => output.destroy(error));
  try {
    await pipeline(zip.outputStream, output);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
