// Paths with `/` between folders on every system, as git, globs, lock files and Vite have them. Windows takes those too.
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';

export const IS_WINDOWS = process.platform === 'win32';

export const withSlashes = (text: string): string => (IS_WINDOWS ? text.replaceAll('\\', '/') : text);

/** As Node itself would give it. */
export const nativePath = (text: string): string => (IS_WINDOWS ? text.replaceAll('/', '\\') : text);

export const { basename, delimiter, isAbsolute } = path;
export const dirname = (one: string): string => withSlashes(path.dirname(one));
export const join = (...parts: string[]): string => withSlashes(path.join(...parts));
export const resolve = (...parts: string[]): string => withSlashes(path.resolve(...parts));

/** A path on another drive lies outside too. */
export function relative(from: string, to: string): string {
  const way = withSlashes(path.relative(from, to));
  return isAbsolute(way) ? `../${way}` : way;
}

/** Makes the text's paths in that folder relative to it, however they are spelt. */
export function relativeTo(folder: string, text: string): string {
  const start = resolve(folder);
  const rest = text.replaceAll(pathToFileURL(`${start}/`).href, '').replaceAll(`${start}/`, '');
  if (!IS_WINDOWS) return rest;
  const [native, quoted] = [nativePath(start), start.replaceAll('/', '\\\\')];
  return [`${quoted}\\\\`, `${quoted}/`, `${native}\\`, `${native}/`].reduce(
    (left, one) => left.replaceAll(one, ''),
    rest,
  );
}
