// Cargo wants every dependency of a workspace to exist, whatever it builds. A benchmark needs only some.
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import { type Built, type Invocation, runCargo } from '../cargo.js';
import { dependencyTables, type Table, tableOf, textsOf } from '../manifest.js';
import { isWithin, type Project, saveManifests } from './project.js';

const MISSING =
  /no matching package (?:named `|found\s+searched package name: `)([\w-]+)|failed to select a version for (?:the requirement )?`([\w-]+)/;
const LOCKED =
  /\(locked to |checksum for `.*` (?:changed between lock files|could not be calculated|was not previously)/;
/** Cargo reads the settings of every folder above, and those in its home. */
const HAS_DIRECTORY = `cd "./$1"; set -- "\${CARGO_HOME:-$HOME/.cargo}"
while [ "$PWD" != / ]; do set -- "$@" "$PWD/.cargo"; cd ..; done
for folder; do grep -hsE '(^|[ .{])directory *=' "$folder/config" "$folder/config.toml" || :; done`;

/** Takes a crate out, where only tests or a feature ask for it. Code that needs it then fails to compile. */
export function leaveOut(manifest: Table, crate: string): boolean {
  const [forTests, forAll] = [dependencyTables(manifest, 'dev-'), dependencyTables(manifest, '', 'build-')];
  let isChanged = false;
  for (const table of [...forTests, ...forAll]) {
    for (const [key, value] of Object.entries(table)) {
      const { package: name = key, optional } = tableOf(value);
      if (name !== crate || /criterion|divan/.test(`${key} ${crate}`) || !(optional || forTests.includes(table)))
        continue;
      delete table[key];
      isChanged = true;
      const features = Object.entries(tableOf(manifest.features));
      const isOthers = (item: string): boolean => item !== `dep:${key}` && item.split(/\??\//, 2)[0] !== key;
      const kept = features.map(([feature, items]) => [
        feature,
        textsOf(items).filter((item) => item === key || isOthers(item)),
      ]);
      manifest.features = { ...(optional === true && { [key]: [] }), ...Object.fromEntries(kept) };
    }
  }
  return isChanged;
}

/** As `runCargo`, with a remedy for each failure to resolve that has one. `warnings` gets those that a reader should know of. */
export async function runResolving(
  sandbox: StepSandbox,
  project: Project,
  invocation: Invocation,
  command: string[],
  warnings: Set<string>,
): Promise<Built> {
  await saveManifests(sandbox, project);
  const built = await runCargo(sandbox, invocation, command);
  if (built.isResolved) return built;
  const again = (): Promise<Built> => runResolving(sandbox, project, invocation, command, warnings);

  // A distribution's folder of crates has one version of each, with checksums of its own.
  const lock = project.locks
    .filter((path) => isWithin(invocation.folder, posix.dirname(path)))
    .sort((a, b) => b.length - a.length)[0];
  if (lock && LOCKED.test(built.output) && (await shell(sandbox, HAS_DIRECTORY, invocation.folder))) {
    await shell(sandbox, 'rm -f "./$1"', lock);
    project.locks = project.locks.filter((path) => path !== lock);
    warnings.add(
      `${lock} was set aside, since the folder that replaces its registry has other versions. A change to it has no effect.`,
    );
    return again();
  }

  const [, unknown, outOfRange] = MISSING.exec(built.output) ?? [];
  const crate = unknown ?? outOfRange;
  for (const [folder, manifest] of project.manifests)
    if (crate && leaveOut(manifest, crate)) project.changed.add(folder);
  return project.changed.size > 0 ? again() : built;
}
