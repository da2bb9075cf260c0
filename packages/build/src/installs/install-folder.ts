// The folder in which an install runs.
import { createHash } from 'node:crypto';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { Install } from '@perfbot/harnesses';
import { SandboxFiles } from '@perfbot/sandbox';

const MAX_FILE_BYTES = 512 * 1024 ** 2;
/** The worker holds them all in memory, and a file once for each link to it. */
const LIMITS = { files: 100_000, bytes: 1024 ** 3 };

/** Contents by path. */
export type Inputs = Map<string, Buffer>;

export async function readInputs({ files, texts }: Install, checkout: SandboxFiles, limits = LIMITS): Promise<Inputs> {
  const overLimit = (limit: string): StepError =>
    new StepError(
      `The manifests, and the patches, archives and folders that they name, are over the limit of ${limit}. To install without that limit, set build in .github/perfbot.yml.`,
    );
  const paths = [...files, ...Object.keys(texts)].sort();
  if (paths.length > limits.files) throw overLimit(`${limits.files.toLocaleString('en-US')} files`);
  const inputs: Inputs = new Map();
  let total = 0;
  for (const path of paths) {
    if (path.split('/').some((name) => ['', '.', '..'].includes(name)))
      throw new StepError(`The path ${path} leaves the repository's files.`);
    const text = texts[path];
    const bytes = text === undefined ? await checkout.read(path, MAX_FILE_BYTES) : Buffer.from(text);
    total += bytes?.length ?? 0;
    if (total > limits.bytes) throw overLimit(`${limits.bytes / 2 ** 20} MiB`);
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
