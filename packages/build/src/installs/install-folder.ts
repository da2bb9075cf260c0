// The folder in which an install runs.
import { createHash } from 'node:crypto';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { Install } from '@perfbot/harnesses';
import { SandboxFiles } from '@perfbot/sandbox';

const MAX_FILE_BYTES = 512 * 1024 ** 2;

/** Contents by path. */
export type Inputs = Map<string, Buffer>;

export async function readInputs({ files, texts }: Install, checkout: SandboxFiles): Promise<Inputs> {
  const inputs: Inputs = new Map();
  for (const path of [...files, ...Object.keys(texts)].sort()) {
    if (path.split('/').some((name) => ['', '.', '..'].includes(name)))
      throw new StepError(`The path ${path} leaves the repository's files.`);
    const text = texts[path];
    const bytes = text === undefined ? await checkout.read(path, MAX_FILE_BYTES) : Buffer.from(text);
    if (bytes) inputs.set(path, bytes);
  }
  return inputs;
}

export const hashesOf = (inputs: Inputs): string[][] =>
  [...inputs].map(([path, bytes]) => [path, createHash('sha256').update(bytes).digest('hex')]);

export async function writeInputs(inputs: Inputs, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [path, bytes] of inputs) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  }
}

/** Leaves what the install has made, such as a lock file that it has brought up to date. Its sandbox must be closed. */
export async function removeInputs(inputs: Inputs, { texts }: Install, folder: string): Promise<void> {
  const files = new SandboxFiles(folder);
  for (const [path, bytes] of inputs) {
    const parent = dirname(join(folder, path));
    if ((await realpath(parent).catch(() => null)) !== parent) continue;
    // What stood in for one of the checkout's files must not take its place.
    if (path in texts || (await files.read(path, MAX_FILE_BYTES))?.equals(bytes))
      await rm(join(folder, path), { force: true, recursive: true });
  }
}
