// Windows lets few users make symbolic links, so package managers make junctions. Those hold an absolute path.
import { type Dirent, existsSync, renameSync } from 'node:fs';
import { copyFile, cp, lstat, mkdir, readdir, readlink, rm, stat, symlink, unlink, utimes } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';

/** A virus scanner, or a process that has just been ended, holds a file for a moment. */
const PATIENCE = { maxRetries: 10, retryDelay: 100 };
const HELD = ['EPERM', 'EACCES', 'EBUSY'];
/** The `work` folder of any side or install of any job. */
const ANY_CHECKOUT = /^.*[\\/]jobs[\\/][\da-f]{10}[\\/][^\\/]+[\\/]work(?=[\\/]|$)/;

const entriesOf = (dir: string): Promise<Dirent[]> => readdir(dir, { withFileTypes: true });

export async function copyTree(from: string, to: string): Promise<void> {
  const found = await lstat(from);
  if (found.isSymbolicLink()) {
    const [target, leadsTo] = [await readlink(from), await stat(from).catch(() => null)];
    await symlink(target, to, leadsTo?.isFile() ? 'file' : isAbsolute(target) ? 'junction' : 'dir');
  } else if (found.isDirectory()) {
    await mkdir(to);
    // All must have settled before the caller clears away a failed copy.
    const copies = (await readdir(from)).map((name) => copyTree(join(from, name), join(to, name)));
    await Promise.allSettled(copies).then(() => Promise.all(copies));
  } else {
    await copyFile(from, to);
    // Windows keeps the date by itself, and more finely than this could.
    if ((await lstat(to)).mtimeMs !== found.mtimeMs) await utimes(to, found.atime, found.mtime);
  }
}

export async function copyForAll(copies: (readonly [from: string, to: string])[]): Promise<void> {
  await Promise.all(copies.map(([from, to]) => cp(from, to, { recursive: true, dereference: true })));
}

export function moveTree(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isHeld = HELD.includes((error as NodeJS.ErrnoException).code ?? '') && !existsSync(to);
      if (!isHeld || tries > PATIENCE.maxRetries) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, tries * PATIENCE.retryDelay);
    }
  }
}

export const removeTree = (path: string): Promise<void> => rm(path, { recursive: true, force: true, ...PATIENCE });

/** Files may vanish meanwhile. */
export async function bytesOfTree(path: string): Promise<number> {
  const found = await lstat(path).catch(() => null);
  if (!found?.isDirectory()) return found?.size ?? 0;
  const names = await readdir(path).catch(() => []);
  return (await Promise.all(names.map((name) => bytesOfTree(join(path, name))))).reduce((a, b) => a + b, 0);
}

/** Left as they are, they would have one side measure the code of another. */
export async function adoptLinks(checkout: string, dir = checkout): Promise<void> {
  async function adopt(entry: Dirent): Promise<void> {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return adoptLinks(checkout, path);
    if (!entry.isSymbolicLink()) return;
    const target = await readlink(path);
    const own = target.replace(ANY_CHECKOUT, () => checkout);
    if (own === target) return;
    await unlink(path);
    await symlink(own, path, (await stat(own).catch(() => null))?.isFile() ? 'file' : 'junction');
  }
  await Promise.all((await entriesOf(dir)).map(adopt));
}
