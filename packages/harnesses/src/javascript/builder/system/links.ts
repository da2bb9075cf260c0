import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, IS_WINDOWS, join, nativePath, relative, resolve } from '../../runner/system/paths.js';

/** False on a disk that has no links. On Windows it is a junction, which takes no privilege. */
export function tryLink(path: string, target: string): boolean {
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path) && resolve(realpathSync(path)) === resolve(target)) return true;
  rmSync(path, { recursive: true, force: true });
  try {
    const way = IS_WINDOWS ? nativePath(resolve(target)) : relative(realpathSync(dirname(path)), resolve(target));
    symlinkSync(way, path, 'junction');
    return true;
  } catch (error) {
    if (IS_WINDOWS) return false;
    throw error;
  }
}

/** On a disk that has no links, it is a copy of the package as it is now. */
export function linkPackage(path: string, target: string): void {
  if (tryLink(path, target)) return;
  const isOwn = (one: string): boolean => !['node_modules', '.git'].includes(basename(one));
  for (const name of readdirSync(target).filter(isOwn))
    cpSync(join(target, name), join(path, name), { recursive: true, filter: isOwn });
}

/** Puts a package's script among the programs in `.bin`, unless one has that name. */
export function linkProgram(path: string, script: string): void {
  if (existsSync(path) || existsSync(`${path}.cmd`)) return;
  if (IS_WINDOWS) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.cmd`, `@node "%~dp0${nativePath(relative(dirname(path), script))}" %*\r\n`);
  } else {
    chmodSync(script, 0o755);
    tryLink(path, script);
  }
}
