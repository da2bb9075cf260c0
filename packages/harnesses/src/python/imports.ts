import { posix } from 'node:path';
import { folderOf } from '../common/repository-files.js';

export interface Import {
  /** With its leading dots. */
  module: string;
  /** What `from` takes of it, which may be modules too. */
  names: string[];
  /** One that is indented may be optional, or never run. */
  isAtTop: boolean;
}

const STATEMENT = /^([ \t]*)(?:from +([\w.]+) +import\b *(\([^)]{0,5000}\)|[^\n#;]*)|import +([^\n#;]+))/gm;

export const withoutLongStrings = (source: string): string =>
  source
    .split(/"""|'''/)
    .filter((_, index) => index % 2 === 0)
    .join('""');

export function importsOf(source: string): Import[] {
  const namesIn = (list: string): string[] => list.split(',').flatMap((one) => /[\w.]+/.exec(one)?.[0] ?? []);
  return [...withoutLongStrings(source).matchAll(STATEMENT)].flatMap(([, indent, from, names = '', modules = '']) =>
    (from ? [from] : namesIn(modules)).map((module) => ({ module, names: namesIn(names), isAtTop: !indent })),
  );
}

/** The first part of each absolute module's name. */
export const packagesOf = (imports: Import[]): string[] =>
  [...new Set(imports.flatMap(({ module }) => /^\w+/.exec(module) ?? []))].sort();

/** The folders that hold a file, from the root to its own, each as `folderOf` gives it. */
export const foldersAbove = (path: string): string[] => [
  '',
  ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
];

export const conftestsAbove = (files: string[], paths: Set<string>): string[] =>
  [...new Set(files.flatMap(foldersAbove))].map((folder) => `${folder}conftest.py`).filter((one) => paths.has(one));

/** The files that the one at `path` may mean by its imports, if they lie beside it or beside a folder above it. */
export function filesImportedBy(path: string, source: string, paths: Set<string>): string[] {
  const files = importsOf(source).flatMap(({ module, names }) => {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const homes = dots > 0 ? [folderOf(path) + '../'.repeat(dots - 1)] : foldersAbove(path);
    const stems = ['', ...names].flatMap((name) =>
      homes.map((home) => posix.join(home, module.slice(dots).replaceAll('.', '/'), name)),
    );
    return stems.flatMap((stem) => [`${stem}.py`, posix.join(stem, '__init__.py')]);
  });
  return [...new Set(files)].filter((one) => one !== path && paths.has(one));
}

const TEST_FOLDER = /^(.*?\/)??_*(tests?|^testing|(micro)?bench(es|marks?|marking)?|perf(ormance)?)_*\//i;

/** The helpers that lie in the file's own folder of tests or benchmarks. They are not the code under test. */
export function helpersOf(path: string, source: string, paths: Set<string>): string[] {
  const home = TEST_FOLDER.exec(path)?.[0];
  const packages = foldersAbove(path)
    .map((folder) => `${folder}__init__.py`)
    .filter((one) => paths.has(one));
  return home ? [...packages, ...filesImportedBy(path, source, paths)].filter((one) => one.startsWith(home)) : [];
}
