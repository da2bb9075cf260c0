// Which targets of Cargo's a suite's files are.
import { mayMatchFilters, pathMatcher } from '@perfbot/contracts/globs';
import type { SandboxFiles } from '@perfbot/sandbox';
import type { Task } from '../../task.js';
import type { Invocation } from '../cargo.js';
import {
  benchTargets,
  dependencyTables,
  libraryPathOf,
  packageNameOf,
  type Table,
  tableOf,
  tablesOf,
} from '../manifest.js';
import { hasOwnMain } from '../sources.js';
import { invocationIn, type Project, readFile } from './project.js';

export interface PlannedTarget {
  path: string;
  /** Empty for a library that holds benchmarks. */
  name: string;
  hasLibtest: boolean;
  invocation: Invocation;
}

/** Those that can rule a file out, which a filter with no file in it can't. */
export const fileFilters = ({ request: { filters } }: Task): string[] =>
  filters.every((filter) => filter.includes(' > ')) ? filters : [];

/** Those of the repository's setting that this package has. */
export function chosenFeatures({ config }: Task, manifest: Table): string[] {
  const optional = dependencyTables(manifest, '').flatMap((table) =>
    Object.keys(table).filter((key) => tableOf(table[key]).optional),
  );
  const known = [...Object.keys(tableOf(manifest.features)), ...optional];
  const wanted = (config.settings?.features ?? []).map((one) => one.replace(`${packageNameOf(manifest)}/`, ''));
  return wanted.filter((feature) => known.includes(feature));
}

export async function planFiles(files: SandboxFiles, project: Project, task: Task): Promise<PlannedTarget[]> {
  const isNamed = pathMatcher(task.paths);
  const planned = new Map<string, PlannedTarget>();
  for (const [folder, manifest] of project.manifests) {
    if (!packageNameOf(manifest)) continue;
    const add = (target: Omit<PlannedTarget, 'invocation'>, features: string[]): unknown =>
      planned.set(target.path, {
        ...target,
        invocation: invocationIn(project, folder, [...features, ...chosenFeatures(task, manifest)]),
      });

    const library = libraryPathOf(folder, manifest);
    if (project.sources.has(library) && isNamed(library))
      add({ path: library, name: '', hasLibtest: tableOf(manifest.lib).harness !== false }, []);
    for (const { name, path, hasLibtest, features, table } of benchTargets(folder, manifest, project.sources)) {
      if (!isNamed(path)) continue;
      // A file that is new on the head is missing from the base's manifest.
      const isUndeclared = hasLibtest && hasOwnMain(await readFile(files, path));
      if (isUndeclared) {
        manifest.package = { autobenches: true, ...tableOf(manifest.package) };
        manifest.bench = [
          ...tablesOf(manifest.bench).filter((one) => one !== table),
          { ...table, name, harness: false },
        ];
        project.changed.add(folder);
      }
      add({ path, name, hasLibtest: hasLibtest && !isUndeclared }, features);
    }
  }
  const wanted = [...planned.values()].filter(({ path }) => mayMatchFilters(`${path} > `, fileFilters(task), true));
  return wanted.length > 0 ? wanted : [...planned.values()];
}
