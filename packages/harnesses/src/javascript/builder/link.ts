// Makes the names of the repository's packages lead to its own folders.

import { existsSync } from 'node:fs';
import { basename, join } from '../runner/system/paths.js';
import { installedUnder } from './installed.js';
import { PACKAGE_NAME } from './needs/follow-imports.js';
import { isUnder, localDependencies } from './packages.js';
import type { BuildSteps } from './plan-build.js';
import { type Project, packagesOf, readProject } from './project.js';
import { linkPackage, linkProgram } from './system/links.js';

/** The install saw only the manifests of the repository's packages, so it has copied no code and linked no program. */
export function linkLocalDependencies(projects: Project[]): void {
  const packages = projects.flatMap(packagesOf);
  for (const user of packages) {
    for (const { name, path } of localDependencies(user))
      if (PACKAGE_NAME.test(name) && packages.some(({ dir }) => dir === path))
        linkPackage(join(user.dir, 'node_modules', name), path);
  }
  for (const project of projects) {
    for (const {
      dir,
      manifest: { name = '', bin = {} },
    } of project.workspaces) {
      for (const [program, file] of Object.entries(typeof bin === 'string' ? { [name]: bin } : bin)) {
        const [path, target] = [join(project.dir, 'node_modules/.bin', basename(program)), join(dir, file)];
        if (isUnder(target, '.') && existsSync(target)) linkProgram(path, target);
      }
    }
  }
}

/** A dependency on another major version would keep that one after a release too. A placeholder such as 0.0.0 has no major. */
function isReplacedBy(own = '0.0.0', copy = own): boolean {
  return own.startsWith('0.0.0') || Number.parseInt(own, 10) === Number.parseInt(copy, 10);
}

/** In place of any published copy. It comes after the build, because some projects build themselves with their last release. */
export function linkOwnPackages({ projects, links }: BuildSteps): void {
  const root = readProject('.');
  const packages = packagesOf(root);
  // Where a workspace shares the root's name, the workspace is the real package.
  const byName = new Map(
    packages
      .slice()
      .reverse()
      .map((one) => [one.manifest.name ?? '', one]),
  );
  const installed = packages.flatMap(({ dir }) => installedUnder(dir));
  for (const [name, { dir, manifest }] of byName) {
    if (!PACKAGE_NAME.test(name)) continue;
    const direct = packages.map((one) => join(one.dir, 'node_modules', name)).filter((path) => existsSync(path));
    const nested = installed
      .filter((copy) => copy.name === name && isReplacedBy(manifest.version, copy.manifest.version))
      .map(({ path }) => path);
    // The deepest first, since one may lie inside another.
    for (const path of new Set([...nested.reverse(), join('node_modules', name), ...direct])) linkPackage(path, dir);
  }
  linkLocalDependencies([root, ...projects.slice(1).map(readProject)]);
  for (const [path, dir] of Object.entries(links)) linkPackage(path, dir);
}
