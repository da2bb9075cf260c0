// Installs the repository's dependencies, and says on descriptor 4 how. With --manager-only, only a pinned manager.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import type { Installed } from '../building/build-repository.js';
import { blockPublishing } from './block-publishing.js';
import { INSTALL_SCRIPTS, PREPARE_SCRIPTS } from './build-scripts.js';
import { installPackageManager, useRegistry } from './install-package-manager.js';
import { manifestAt } from './installed.js';
import { pinnedManager } from './manager-pin.js';
import { choosePackageManager, type PackageManager } from './package-manager.js';
import { dependencyNames, type Manifest, type Package, readPackage } from './packages.js';
import { packagesOf, planScripts, readRepository, scriptsAmong, withManifests } from './repository.js';
import { env, finish, runProgram } from './run-program.js';

const NOTHING: Installed = { isLocked: true, hasScripts: false, substitutes: {} };

/** The root's run after the install, where what they fetch can be told from what the lock file names. */
function withoutPrepare({ dir, manifest }: Package): Package {
  const scripts = Object.entries(manifest.scripts ?? {}).filter(([name]) => !PREPARE_SCRIPTS.includes(name));
  return { dir, manifest: { ...manifest, ...(manifest.scripts && { scripts: Object.fromEntries(scripts) }) } };
}

/** A lock file holds only the path of a folder outside the repository. */
const dependsOnFolder = ({ manifest: { dependencies, devDependencies } }: Package): boolean =>
  Object.values({ ...dependencies, ...devDependencies }).some((range) =>
    /^(file:|link:|portal:)?[/~]\/?[a-z]/i.test(range),
  );

/** Whether the lock file held, or null for a failure. */
function installWith({ name, installs, lockFiles }: PackageManager): boolean | null {
  const readLock = (): string => lockFiles.map((file) => (existsSync(file) ? readFileSync(file, 'utf8') : '')).join('');
  const before = readLock();
  const way = installs.findIndex((args) => runProgram(name, args));
  return way < 0 ? null : way === 0 && before !== '' && before === readLock();
}

function install(): Installed | null {
  const repository = readRepository();
  const { root, workspaces } = repository;
  const manifest = readPackage('.')?.manifest ?? {};
  const runsScripts =
    packagesOf(repository).some((one) => scriptsAmong(INSTALL_SCRIPTS, one).length > 0) ||
    workspaces.some((one) => scriptsAmong(PREPARE_SCRIPTS, one).length > 0) ||
    (root !== null && existsSync('binding.gyp'));
  const needsInstall = workspaces.length > 0 || dependencyNames(manifest).length > 0 || runsScripts;
  const hasScripts = planScripts(repository).length > 0;
  if (!needsInstall && !hasScripts) {
    console.log('Nothing to install or build.');
    return providePinned(manifest);
  }

  const substitutes = installPackageManager(manifest);
  if (!substitutes || !needsInstall) return substitutes && { isLocked: true, hasScripts, substitutes };
  const manager = choosePackageManager(manifest);
  useRegistry(manager);
  Object.assign(env, blockPublishing(env, manager.name));
  const isLocked = withManifests([...workspaces, ...(root ? [withoutPrepare(root)] : [])], () => installWith(manager));
  if (isLocked === null) return null;
  return {
    isLocked: isLocked && !runsScripts && !packagesOf(repository).some(dependsOnFolder),
    hasScripts,
    substitutes,
  };
}

/** For commands of the user's own, which may call it. */
function providePinned(manifest: Manifest): Installed | null {
  const substitutes = pinnedManager(manifest, 'npm') ? installPackageManager(manifest) : {};
  return substitutes && { ...NOTHING, substitutes };
}

finish(() => {
  // Commands of the user's own may well do without a valid package.json.
  const installed = process.argv.includes('--manager-only') ? providePinned(manifestAt('.') ?? {}) : install();
  if (installed) writeSync(4, JSON.stringify(installed));
  return installed !== null;
});
