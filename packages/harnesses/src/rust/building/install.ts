// Compiles the dependencies once for all commits that have the same, with an empty crate for each of the repository's own.
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { stringify } from 'smol-toml';
import { packageVersions } from '../../common/package-versions.js';
import { shell } from '../../common/shell.js';
import type { Install } from '../../harness.js';
import type { Invocation } from '../cargo.js';
import { dependencyTables, packageNameOf, type Table, tableOf } from '../manifest.js';
import { isWithin, type Project } from './project.js';
import { runResolving } from './resolve.js';

const STUB = 'perfbot_stub';
const KEPT = /^(cargo-features|workspace|features|target|patch|replace|profile|(dev[-_]|build[-_])?dependencies)$/;
const KEPT_OF_PACKAGE = /^(name|version|edition|rust-version|resolver|workspace|links)$/;
const FROM_REGISTRY = /^name = "(.+)"\r?\nversion = "(.+)"\r?\nsource = /gm;
const LIST_LOCKS =
  'for folder; do (cd "./$folder"; until [ -f Cargo.lock ] || [ -d .perfbot ] || [ "$PWD" = / ]; do cd ..; done; cat Cargo.lock 2> /dev/null || :); done';

const pick = (table: Table, keys: RegExp): Table =>
  Object.fromEntries(Object.entries(table).filter(([key]) => keys.test(key)));

/** All that bears on the dependencies, so that a new target or description changes nothing. */
export function stubOf(manifest: Table, hasLibtest: boolean): Table {
  const kept = structuredClone(pick(manifest, KEPT));
  if (!packageNameOf(manifest)) return kept;
  const own = pick(tableOf(manifest.package), KEPT_OF_PACKAGE);
  const path = `${STUB}.rs`;
  const hasScript = 'links' in own || dependencyTables(manifest, 'build-').length > 0;
  return {
    ...kept,
    package: { ...own, build: hasScript && path },
    lib: { ...pick(tableOf(manifest.lib), /^(name|proc[-_]macro|crate[-_]type)$/), path },
    // With libtest, the stand-in for that is compiled once too.
    bench: [{ name: STUB, path, harness: hasLibtest }],
  };
}

/** The versions of the crates from outside the repository, in the lock files that these runs use. */
export async function lockedVersions(sandbox: StepSandbox, invocations: Invocation[]): Promise<Record<string, string>> {
  const folders = new Set(invocations.map(({ folder }) => folder));
  return packageVersions(await shell(sandbox, LIST_LOCKS, ...folders), FROM_REGISTRY, ' (crate)');
}

/** It never fails: the build meets the same fault, and knows whether the benchmarks are hurt by it. */
export function installOf(
  project: Project,
  invocations: Invocation[],
  hasLibtest: boolean,
  keepGoing: string[],
): Install {
  const manifests = new Map([...project.manifests].map(([folder, manifest]) => [folder, stubOf(manifest, hasLibtest)]));
  const texts = [...manifests].flatMap(([folder, manifest]) => [
    [posix.join(folder, 'Cargo.toml'), stringify(manifest)],
    [posix.join(folder, `${STUB}.rs`), 'fn main() {}\n'],
  ]);
  const bears = (path: string, up: string): boolean =>
    invocations.some(({ folder }) => isWithin(folder, posix.join(path, up)));
  const locks = project.locks.filter((path) => bears(path, '..'));
  return {
    files: [
      ...locks,
      ...project.configs.filter((path) => bears(path, '../..')),
      ...project.vendored.flatMap(({ files }) => files),
    ],
    texts: Object.fromEntries(texts),
    recipe: invocations,
    async run(installer) {
      const stubs: Project = { ...project, manifests, locks, changed: new Set() };
      const before = await lockedVersions(installer, invocations);
      const warnings = new Set<string>();
      let isWhole = true;
      for (const invocation of invocations) {
        const built = await runResolving(
          installer,
          stubs,
          invocation,
          ['build', `--bench=${STUB}`, ...keepGoing],
          warnings,
        );
        isWhole &&= built.isResolved && !/\(signal: /.test(built.output);
      }
      const dependencies = await lockedVersions(installer, invocations);
      return {
        dependencies,
        isLocked: Object.entries(dependencies).every(([name, versions]) => before[name] === versions),
        isForOneJob: !isWhole,
        ranInstallScripts: false,
        substitutes: {},
        unbuilt: [],
        warnings: [...warnings],
      };
    },
  };
}
