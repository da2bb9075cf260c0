// Whole trees are handled by the system's tools: they are far quicker than Node's, and never follow a link.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

export async function copyTree(from: string, to: string): Promise<void> {
  await run('cp', ['-a', from, to]);
}

export async function removeTree(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => null))) return;
  await run('rm', ['-rf', path]).catch(async () => {
    // A build may leave folders that even their owner can't empty.
    await run('chmod', ['-R', 'u+rwX', path]);
    await run('rm', ['-rf', path]);
  });
}

export async function bytesOfTree(path: string): Promise<number> {
  // It complains of files that vanish meanwhile, and gives its sum all the same.
  const { stdout } = await run('du', ['-sk', path]).catch((error) => (error.stdout ? error : Promise.reject(error)));
  return Number.parseInt(stdout, 10) * 1024;
}

/** Removes the entries of a folder that have not changed since then. */
export async function removeOlder(folder: string, time: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const found = await lstat(join(folder, name)).catch(() => null);
    if (found && found.mtimeMs < time) await removeTree(join(folder, name));
  }
}

/** A folder name that stands for a value. */
export function nameFor(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}
