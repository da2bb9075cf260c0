// Installs the projects' dependencies, in a folder that holds only their manifests, lock files and settings.
import { rmSync } from 'node:fs';
import type { InstallResult } from '../../harness.js';
import { join } from '../runner/system/paths.js';
import { runDependencyScripts, unpreparedIn } from './dependency-scripts.js';
import { installPackageManager, useRegistry } from './install-package-manager.js';
import { installedVersions } from './installed-versions.js';
import { type PackageManager, textOf } from './package-manager.js';
import { withDevDependencies, within } from './packages.js';
import type { ProjectInstall } from './plan-build.js';
import { packagesOf, readProject, withManifests } from './project.js';
import { answer, env, runProgram } from './run-program.js';
import { blockPublishing } from './system/block-publishing.js';

/** Whether the lock file held, or null for a failure. */
function installWith({ name, installs, lockFiles }: PackageManager, dir: string): boolean | null {
  const readLock = (): string => within(dir, () => lockFiles.map(textOf).join(''));
  const before = readLock();
  const way = installs.findIndex((args) => runProgram(name, args, dir));
  return way < 0 ? null : way === 0 && before !== '' && before === readLock();
}

/** The lock file still fixes their versions. False for a failure, and where there is nothing to leave out. */
function installOnly(names: string[], manager: PackageManager, dir: string): boolean {
  const packages = packagesOf(readProject(dir));
  if (
    packages.every(({ manifest }) => Object.keys(manifest.devDependencies ?? {}).every((name) => names.includes(name)))
  )
    return false;
  const installs = manager.installs.filter((args) => !args.includes('ci') && !args.includes('--frozen-lockfile'));
  const fewer = packages.map((one) => withDevDependencies(one, names));
  return withManifests(fewer, () => installWith({ ...manager, installs }, dir)) !== null;
}

/** Starts afresh, since a manager leaves alone what is there. */
function installAgain(manager: PackageManager, dir: string, withScripts: boolean): boolean {
  for (const one of packagesOf(readProject(dir)))
    rmSync(join(one.dir, 'node_modules'), { recursive: true, force: true });
  const installs = manager.installs.map((args) => args.filter((arg) => !withScripts || arg !== '--ignore-scripts'));
  return installWith({ ...manager, installs }, dir) !== null;
}

await answer((projects: ProjectInstall[]): InstallResult | null => {
  const result = {
    isLocked: true,
    ranInstallScripts: false,
    isForOneJob: false,
    substitutes: {},
    unbuilt: [] as string[],
    warnings: [] as string[],
  };
  Object.assign(env, blockPublishing(env, []));
  for (const { dir, manager, unpinned, packages } of projects) {
    const substitutes = installPackageManager(manager, unpinned);
    if (!substitutes) {
      console.log(
        `error: ${manager.name}@${manager.version} can't be installed on Node ${process.versions.node}. Pin another version in package.json's packageManager, or use a newer Node.`,
      );
      // Commands of the user's own may do without it.
      if (packages) return null;
    }
    if (dir === '.') Object.assign(result.substitutes, substitutes);
    result.isForOneJob ||= !substitutes || Object.keys(substitutes).length > 0;
    if (!packages) continue;

    useRegistry(manager);
    let isLocked = installWith(manager, dir);
    const unprepared = isLocked === null ? [] : unpreparedIn(dir, manager, packages);
    const isPrepared = unprepared.length > 0 && installAgain(manager, dir, true);
    if (unprepared.length > 0 && !isPrepared && !installAgain(manager, dir, false)) isLocked = null;
    const { essential } = packages;
    if (isLocked === null && essential && installOnly(essential, manager, dir)) {
      isLocked = false;
      result.warnings.push(
        `Not all of ${join(dir, 'package.json')}'s dev dependencies could be installed, so only those that the benchmarks need were. The log says why.`,
      );
    }
    if (isLocked === null) {
      const failure = `The dependencies of ${join(dir, 'package.json')} can't be installed`;
      console.log(
        `error: ${failure}. Name a registry that has them in PERFBOT_NPM_REGISTRY, or set build in .github/perfbot.yml.`,
      );
      if (projects.length === 1 || dir === '.') return null;
      // The benchmarks in other folders can do without them.
      result.warnings.push(`${failure}. The log says why.`);
      result.isForOneJob = true;
      continue;
    }
    const { ran, failed } = isPrepared
      ? { ran: unprepared, failed: [] as string[] }
      : runDependencyScripts(dir, manager, packages);
    if (!isPrepared) failed.push(...unpreparedIn(dir, manager, packages).filter((name) => !failed.includes(name)));
    result.isLocked &&= isLocked && !packages.hasOutsideFolder;
    result.unbuilt.push(...failed);
    result.ranInstallScripts ||= ran.length > 0;
    result.isForOneJob ||= failed.length > 0 || packages.hasOutsideFolder;
    result.warnings.push(
      ...failed.map(
        (name) => `The install script of ${name} failed, and the build went on without it. The log has its output.`,
      ),
    );
  }
  return { ...result, dependencies: installedVersions(projects.map(({ dir }) => dir)) };
});
