import { createHash } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { removeTree } from './system/trees.js';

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
