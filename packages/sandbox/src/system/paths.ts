// A sandbox's paths have `/` between folders on every system. Windows takes those, and answers with `\`.
import { delimiter, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { IS_WINDOWS } from './system.js';

export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** For a program that compares paths as text. */
export const nativePath = (path: string): string => path.replaceAll('/', sep);

/** The file that a program of this name is. */
export const executable = (name: string): string => (IS_WINDOWS ? name.replace(/(\.exe)?$/i, '.exe') : name);

/** A value for PATH that begins with these folders. A relative one is in `work`. */
export const searchPath = (work: string, folders: string[], rest: string): string =>
  [...folders.map((folder) => resolve(work, folder)), rest].join(delimiter);

/** As programs print it: in an address, plainly, and in quotes. The longest come first. */
function spellingsOf(path: string): string[] {
  if (!IS_WINDOWS) return [path];
  const native = nativePath(path);
  return [pathToFileURL(path).href, native.replaceAll('\\', '\\\\'), native, path];
}

/** Puts a word in place of a folder that tells the sides apart. */
export const replaceFolder = (text: string, folder: string, word: string): string =>
  spellingsOf(folder).reduce((rest, spelling) => rest.replaceAll(spelling, word), text);

/** Makes the text's paths in that folder relative to it. */
export function relativeTo(folder: string, text: string): string {
  const rest = replaceFolder(text.replaceAll(`file://${folder}/`, ''), `${folder}/`, '');
  return IS_WINDOWS ? rest.replaceAll(`${nativePath(folder)}/`, '') : rest;
}
