export interface RepositoryFiles {
  /** Relative to the root, with `/` between folders. */
  paths: string[];
  /** Null for a file that is missing, or too large to be source code. */
  read(path: string): Promise<string | null>;
}

const FOREIGN_FOLDERS = [
  'node_modules',
  'vendor',
  'vendored',
  'third_party',
  'third-party',
  'fixture',
  'fixtures',
  '__fixtures__',
  'testdata',
  'dist',
];

/** Leaves out what `isOwnCode` refuses. */
export const NOT_FOREIGN = `!**/{${FOREIGN_FOLDERS.join(',')},.*}`;

const FOREIGN = new RegExp(`(^|/)(\\.|(${FOREIGN_FOLDERS.join('|')})/)`);

/** False for what is vendored, generated, hidden or a fixture. */
export const isOwnCode = (path: string): boolean => !FOREIGN.test(path);

/** With its last slash, and empty for the root. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** A glob for just this path. The configuration has no backslashes, so what brackets can't hold becomes `?`. */
export function literalGlob(path: string): string {
  return path.replace(/^!|[\\"\]]|[*?[{}]/g, (character) => ('*?[{}'.includes(character) ? `[${character}]` : '?'));
}

/** Each read may be a request to GitHub. Past the limit, a file that has not been read yet gives undefined. */
export type Reader = (path: string) => Promise<string | undefined>;

export function limitedReader(files: RepositoryFiles, limit: number): Reader {
  const texts = new Map<string, Promise<string | null>>();
  return async (path) => {
    if (!texts.has(path)) {
      if (texts.size >= limit) return undefined;
      texts.set(path, files.read(path));
    }
    return (await texts.get(path)) ?? '';
  };
}
