// A snippet becomes a target of one of the repository's packages, so it has that one's lock file, profile and test tools.
import { posix } from 'node:path';
import type { Task } from '../../task.js';
import { OWN_FOLDER } from '../cargo.js';
import { dependencyTables, libraryPathOf, packageNameOf, type Table, tableOf, tablesOf, textOf } from '../manifest.js';
import { chosenFeatures, type PlannedTarget } from './plan-files.js';
import { invocationIn, type Project } from './project.js';

export const SNIPPET = { name: 'perfbot_snippet', path: `${OWN_FOLDER}/snippet.rs` };
/** Later releases need a newer compiler than many repositories pin, and time the same loops. */
const CRITERION = { version: '>=0.3.4, <0.6', 'default-features': false };
const NO_CRATES = ['std', 'core', 'alloc', 'crate', 'self', 'super', 'criterion'];

/** The words that may name a crate, in the order of their first use. */
export function crateNamesIn(code: string): string[] {
  const words = [...code.matchAll(/(?<![\w:.])(?:(?:use|extern crate) +(?:::)?([a-z_]\w*)|([a-z_]\w*)(?=::[^<]))/g)];
  return [...new Set(words.map(([, used, root]) => used ?? root ?? ''))].filter((word) => !NO_CRATES.includes(word));
}

const libraryNameOf = (manifest: Table): string =>
  textOf(tableOf(manifest.lib).name) ?? packageNameOf(manifest)?.replaceAll('-', '_') ?? '';

const dependencyOf = (manifest: Table, name: string): unknown =>
  dependencyTables(manifest, '', 'dev-')
    .flatMap(Object.entries)
    .find(([key, value]) => key.replaceAll('-', '_') === name && !tableOf(value).optional)?.[1];

/** `library` is the crate whose items need no import. */
export function planSnippet(project: Project, task: Task): PlannedTarget & { library: string | null } {
  const depthOf = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
  const packages = [...project.manifests]
    .filter(([, one]) => packageNameOf(one))
    .sort(([a], [b]) => depthOf(a) - depthOf(b));
  const libraries = packages.filter(([folder, manifest]) => project.sources.has(libraryPathOf(folder, manifest)));
  const named = crateNamesIn(task.request.snippet?.code ?? '').flatMap((name) =>
    libraries.filter(([, manifest]) => libraryNameOf(manifest) === name).slice(0, 1),
  );
  const bare = { package: { name: 'snippet', version: '0.0.0', edition: '2021' }, workspace: {} };
  const [folder, manifest]: [string, Table] = named[0] ??
    libraries[0] ??
    packages[0] ?? [`${OWN_FOLDER}/package`, bare];

  const added: Table = {};
  for (const [other, its] of named.slice(1)) {
    const name = libraryNameOf(its);
    if (!dependencyOf(manifest, name))
      added[packageNameOf(its) ?? name] = { path: posix.relative(`/${folder}`, `/${other}`) };
  }
  if (!dependencyOf(manifest, 'criterion')) {
    // The lock file may have a release already.
    const shared = [...project.manifests.values()].map((one) => tableOf(tableOf(one.workspace).dependencies).criterion);
    const known = [...shared, ...packages.map(([, one]) => dependencyOf(one, 'criterion'))].find(
      (one) => one && !tableOf(one).workspace && !tableOf(one).path,
    );
    added.criterion = known ?? CRITERION;
  }
  const { dev_dependencies: older, ...rest } = manifest;
  const isOld = ['2015', '2018', undefined].includes(tableOf(manifest.package).edition as string);
  const path = posix.relative(`/${folder}`, `/${SNIPPET.path}`);
  project.manifests.set(folder, {
    ...rest,
    'dev-dependencies': { ...tableOf(manifest['dev-dependencies'] ?? older), ...added },
    bench: [
      ...tablesOf(manifest.bench),
      { name: SNIPPET.name, path, harness: false, ...(isOld && { edition: '2021' }) },
    ],
  });
  project.changed.add(folder);
  return {
    ...SNIPPET,
    hasLibtest: false,
    invocation: invocationIn(project, folder, chosenFeatures(task, manifest)),
    library: libraries.some(([one]) => one === folder) ? libraryNameOf(manifest) : null,
  };
}
