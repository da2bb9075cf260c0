import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Files } from '@perfbot/contracts';
import { ZipFile } from 'yazl';

const CHUNK_BYTES = 64 * 1024;

// The checksum is computed on the event loop, so a file goes in a piece at a time.
function* chunksOf(content: Files[string]): Generator<Uint8Array> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

/** Creates the folder if need be. The file at `path` is whole or absent, never half written. */
export async function writeZip(files: Files, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) {
    const mode = typeof content === 'string' && content.startsWith('#!') ? 0o100755 : 0o100644;
    zip.addReadStreamLazy(name, { mode }, (provide) =>
      provide(null, Readable.from(chunksOf(content), { objectMode: false })),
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
