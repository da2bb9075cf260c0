// Which of a project's dependencies the benchmarks need.
import { dependencyNames, isUnder } from '../packages.js';
import { type Project, packagesOf } from '../project.js';
import type { Needs } from './find-needs.js';

export interface Wanted {
  /** Those that are imported. */
  names: string[];
  /** Others may be needed too, as by a configuration. */
  mayNeedOthers: boolean;
}

const declares = (project: Project, name: string): boolean =>
  packagesOf(project).some(({ manifest }) => dependencyNames(manifest).includes(name));

export function wantedPackages(project: Project, { projects, files, imports, mayImportAnyPackage }: Needs): Wanted {
  const names = new Set<string>();
  const holds = (file: string): boolean => isUnder(file, project.dir);
  // A tsconfig may extend a package's, and Vite's configuration loads plugins.
  const isCompiled =
    files.some((file) => holds(file) && /\.([cm]?ts|[jt]sx)$/.test(file)) || declares(project, 'vitest');
  let mayNeedOthers = mayImportAnyPackage || isCompiled;
  for (const { importer, kind, target } of imports) {
    if (kind === 'missing' && target.includes('node_modules/')) mayNeedOthers = true;
    if (kind !== 'package' || !holds(importer)) continue;
    const provider = projects.findLast((one) => isUnder(importer, one.dir) && declares(one, target));
    // What nobody declares may come with any other package.
    if (!provider) mayNeedOthers = true;
    if (!provider || provider.dir === project.dir) names.add(target);
  }
  return { names: [...names].sort(), mayNeedOthers };
}
