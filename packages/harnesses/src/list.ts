/**
 * The one list. A new language is its folder, and its name at the end.
 * The first is the default: examples are written in it, and commands run in its image.
 */
export const FOLDERS = ['javascript', 'csharp', 'go', 'rust', 'python', 'cpp', 'java', 'ruby'];

/** What each folder's file exports under its own name. The two load apart, so that reading a comment loads no build. */
export function loadEach<Export>(file: 'syntax' | 'language'): Promise<Export[]> {
  return Promise.all(FOLDERS.map(async (folder) => (await import(/* @vite-ignore */ `./${folder}/${file}.js`))[file]));
}
