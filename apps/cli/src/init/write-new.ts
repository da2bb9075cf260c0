import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '@perfbot/contracts';

/** Writes texts by path. Where one is already there and may not be replaced, none is written. */
export async function writeNew(files: Record<string, string>, mayReplace: boolean): Promise<void> {
  for (const path of mayReplace ? [] : Object.keys(files)) {
    if (await lstat(path).catch(() => null))
      throw new InputError(`${path} is already there. To replace it, add --force.`);
  }
  for (const [path, text] of Object.entries(files)) {
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text, { flag: mayReplace ? 'w' : 'wx' });
    } catch (error) {
      throw new InputError(`Can't write ${path}: ${(error as Error).message}.`);
    }
  }
}
