// A benchmark folder may take the repository's own package from the registry.
import { join } from '../../runner/system/paths.js';
import { dependencyNames, isUnder, localDependencies, type Package } from '../packages.js';
import { type Project, packagesOf } from '../project.js';
import type { Import } from './follow-imports.js';
import { BENCHMARK_FOLDER, FOR_TESTS } from './other-loads.js';

export interface PublishedCopy {
  user: Package;
  name: string;
}

/** The first project is the root's. `own` has the folders of the repository's packages, by name. */
export function publishedCopies(projects: Project[], own: Map<string, string>): PublishedCopy[] {
  return projects.slice(1).flatMap((project) => {
    const packages = packagesOf(project);
    const isElsewhere = (dir: string | undefined, user: Package): boolean =>
      dir !== undefined && !isUnder(dir, user.dir) && !project.workspaces.some((one) => one.dir === dir);
    return packages.flatMap((user) => {
      const local = localDependencies(user).map(({ name }) => name);
      return dependencyNames(user.manifest)
        .filter((name) => !local.includes(name) && isElsewhere(own.get(name), user))
        .map((name) => ({ user, name }));
    });
  });
}

/**
 * Beside the repository's code, a published copy is a rival. By itself, it would hide every change. Each of `programs`
 * is the files that one benchmark starts from.
 */
export function isRival(
  { user, name }: PublishedCopy,
  programs: string[][],
  imports: Import[],
  unparsed: string[],
): boolean {
  const home = BENCHMARK_FOLDER.exec(user.dir)?.[0] ?? user.dir;
  if (unparsed.some((file) => isUnder(file, home) || programs.flat().includes(file))) return false;
  const isOwnCode = ({ kind, target }: Import): boolean =>
    kind !== 'package' && !isUnder(target, home) && !FOR_TESTS.test(target) && !/\.json$|node_modules/.test(target);
  const isCopy = ({ kind, target }: Import): boolean =>
    kind === 'package' ? target === name : isUnder(target, join(user.dir, 'node_modules', name));
  const ofFile = (file: string): Import[] => imports.filter(({ importer }) => importer === file && isUnder(file, home));
  const all = programs.map((files) => {
    const reached = new Set(files);
    for (const file of reached) for (const { kind, target } of ofFile(file)) if (kind === 'file') reached.add(target);
    return [...reached].flatMap(ofFile);
  });
  return all.flat().some(isOwnCode) && all.every((some) => some.some(isOwnCode) || !some.some(isCopy));
}
