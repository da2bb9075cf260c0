import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createGzip } from 'node:zlib';
import { SLICING_HARNESSES } from '@perfbot/harnesses';
import { pack } from 'tar-stream';

/** This leads to the installed perfbot from the server's source too. */
const ROOT = fileURLToPath(new URL('../../../../', import.meta.url));

/** The worker is one file, with its libraries in it. The packages hold the files that go into a sandbox. */
const OWN = [
  'LICENSE',
  'apps/cli/package.json',
  'apps/cli/dist/machine-worker.js',
  'packages/profile/assets',
  ...['build', 'harnesses', 'profile', 'sandbox', 'timing'].flatMap((name) => [
    `packages/${name}/package.json`,
    `packages/${name}/dist`,
  ]),
];

let archive: Promise<Buffer> | undefined;

/** All of perfbot that a machine needs, as a tar.gz. It is made once, so an upgrade on disk doesn't get ahead of the server. */
export function workerArchive(): Promise<Buffer> {
  archive ??= makeArchive();
  return archive;
}

async function makeArchive(): Promise<Buffer> {
  const tar = pack();
  const bytes = buffer(tar.pipe(createGzip({ level: 1, chunkSize: 1 << 20 })));
  async function add(name: string, path: string): Promise<void> {
    const found = await stat(path);
    if (!found.isDirectory()) {
      const header = { name: name.replaceAll(sep, '/'), mode: found.mode & 0o100 ? 0o755 : 0o644, mtime: found.mtime };
      tar.entry(header, await readFile(path));
    } else for (const child of await readdir(path)) await add(join(name, child), join(path, child));
  }
  for (const path of OWN) await add(path, join(ROOT, path));
  // The libraries that harnesses take into a sandbox.
  for (const [name, path] of SLICING_HARNESSES.flatMap((harness) => Object.entries(harness.files())))
    if (name.startsWith('node_modules/')) await add(name, path);
  tar.finalize();
  return bytes;
}
