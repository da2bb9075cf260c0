// The folders of the repository that a package depends on by path.
import { existsSync } from 'node:fs';
import { join } from '../runner/system/paths.js';
import { INSTALL_SCRIPTS } from './build-scripts.js';
import { manifestAt } from './installed.js';
import { isUnder, localDependencies } from './packages.js';
import { type Project, packagesOf } from './project.js';

export const linkedPaths = (project: Project): string[] =>
  packagesOf(project)
    .flatMap(localDependencies)
    .map(({ path }) => path);

/** These paths, and those that they depend on in turn, but for what lies outside the repository or is not `isFollowed`. */
export function withLinked(paths: string[], isFollowed = (_: string): boolean => true): string[] {
  const isKept = (path: string): boolean => isUnder(path, '.') && isFollowed(path);
  const reached = new Set(paths.filter(isKept));
  // A set's loop also visits what is added to it meanwhile.
  for (const dir of reached)
    for (const { path } of localDependencies({ dir, manifest: manifestAt(dir) ?? {} }))
      if (isKept(path)) reached.add(path);
  return [...reached];
}

const buildsOnInstall = (dir: string): boolean =>
  existsSync(join(dir, 'binding.gyp')) ||
  [...INSTALL_SCRIPTS, 'prepare'].some((name) => manifestAt(dir)?.scripts?.[name]);

/** Those that installing the project would build, and those that lead to them. None is a folder that holds the project. */
export function linkedBuilds(project: Project): string[] {
  const reach = (paths: string[]): string[] => withLinked(paths, (path) => !isUnder(project.dir, path));
  return reach(linkedPaths(project)).filter((dir) => reach([dir]).some(buildsOnInstall));
}

/** Each after those that it depends on. Of two that depend on each other, the earlier stays first. */
export function inBuildOrder(projects: Project[]): Project[] {
  const reached = new Map(projects.map((one) => [one, withLinked(linkedPaths(one))]));
  const needs = (user: Project, other: Project): boolean =>
    packagesOf(other).some(({ dir }) => reached.get(user)?.includes(dir));
  const seen = new Set<Project>();
  const visit = (one: Project): Project[] => {
    if (seen.has(one)) return [];
    seen.add(one);
    return [...projects.filter((other) => needs(one, other) && !needs(other, one)).flatMap(visit), one];
  };
  return projects.flatMap(visit);
}
