// A benchmark folder may take the repository's own package from the registry.
import { dependencyNames, isUnder, localDependencies, type Package } from '../packages.js';
import { type Project, packagesOf } from '../project.js';
import type { Import } from './follow-imports.js';
import { FOR_TESTS } from './other-loads.js';

export interface PublishedCopy {
  user: Package;
  name: string;
}

/** The first project is the root's. `own` has the folders of the repository's packages, by name. */
export function publishedCopies(projects: Project[], own: Map<string, string>): PublishedCopy[] {
  return projects
    .slice(1)
    .flatMap(packagesOf)
    .flatMap((user) => {
      const local = localDependencies(user).map(({ name }) => name);
      return dependencyNames(user.manifest)
        .filter((name) => own.has(name) && !local.includes(name) && !isUnder(own.get(name) ?? '.', user.dir))
        .map((name) => ({ user, name }));
    });
}

/**
 * Beside the repository's code, a published copy is a rival. By itself, it would hide every change. Each of `programs`
 * is the files that one benchmark starts from.
 */
export function isRival({ user, name }: PublishedCopy, programs: string[][], imports: Import[]): boolean {
  const isOwnCode = ({ kind, target }: Import): boolean =>
    kind !== 'package' && !isUnder(target, user.dir) && !FOR_TESTS.test(target) && !/\.json$|node_modules/.test(target);
  return programs.every((files) => {
    const reached = new Set(files);
    const ofFile = (file: string): Import[] =>
      imports.filter(({ importer }) => importer === file && isUnder(file, user.dir));
    for (const file of reached) for (const { kind, target } of ofFile(file)) if (kind === 'file') reached.add(target);
    const all = [...reached].flatMap(ofFile);
    return all.some(isOwnCode) || !all.some(({ kind, target }) => kind === 'package' && target === name);
  });
}
