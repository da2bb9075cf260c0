import type { Language } from './language.js';
import type { Syntax } from './syntax.js';

/**
 * The one list. A new language is its folder, and its name at the end.
 * The first is the default: examples are written in it, and commands run in its image.
 */
export const FOLDERS = ['javascript', 'csharp', 'go', 'rust', 'python', 'cpp', 'java', 'ruby'];

/** The two files of a folder load apart, so that reading a comment loads no build. */
export const loadSyntaxes = (): Promise<Syntax[]> =>
  Promise.all(FOLDERS.map(async (folder) => (await import(/* @vite-ignore */ `./${folder}/syntax.js`)).syntax));

export const loadLanguages = (): Promise<Language[]> =>
  Promise.all(FOLDERS.map(async (folder) => (await import(/* @vite-ignore */ `./${folder}/language.js`)).language));
