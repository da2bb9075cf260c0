// Installs the projects' dependencies, in a folder that holds only their manifests, lock files and settings.
import type { InstallResult } from '../../harness.js';
import { blockPublishing } from './block-publishing.js';
import { runDependencyScripts } from './dependency-scripts.js';
import { installPackageManager, useRegistry } from './install-package-manager.js';
import { installedVersions } from './installed-versions.js';
import { type PackageManager, textOf } from './package-manager.js';
import { within } from './packages.js';
import type { ProjectInstall } from './plan-build.js';
import { answer, env, runProgram } from './run-program.js';

/** Whether the lock file held, or null for a failure. */
function installWith({ name, installs, lockFiles }: PackageManager, dir: string): boolean | null {
  const readLock = (): string => within(dir, () => lockFiles.map(textOf).join(''));
  const before = readLock();
  const way = installs.findIndex((args) => runProgram(name, args, dir));
  return way < 0 ? null : way === 0 && before !== '' && before === readLock();
}

await answer((projects: ProjectInstall[]): InstallResult | null => {
  const result = {
    isLocked: true,
    ranInstallScripts: false,
    isForOneJob: false,
    substitutes: {},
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
    const isLocked = installWith(manager, dir);
    if (isLocked === null) return null;
    const { ran, failed } = runDependencyScripts(dir, manager, packages);
    result.isLocked &&= isLocked && !packages.hasOutsideFolder;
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
