import { existsSync } from 'node:fs';
import { MANAGER_BIN, MANAGER_PREFIX, MANAGER_TOOL, pinnedManager } from './manager-pin.js';
import { choosePackageManager, type PackageManager } from './package-manager.js';
import type { Manifest } from './packages.js';
import { env, outputOf, runProgram } from './run-program.js';

/** Yarn has a default registry of its own, which an operator's mirror must replace too. */
export function useRegistry({ name, version }: PackageManager): void {
  if (name !== 'yarn') return;
  const registry = outputOf('npm', ['config', 'get', 'registry']) ?? undefined;
  Object.assign(env, { npm_config_registry: registry, YARN_NPM_REGISTRY_SERVER: registry });
  if (version?.startsWith('1')) env.YARN_REGISTRY = registry;
}

function provide({ name, version, package: provider }: PackageManager): boolean {
  if (name === 'npm' && version === null) return true;
  const installed = outputOf(name, ['--version']);
  if (installed && (version === null || `${installed}.`.startsWith(`${version}.`))) return true;
  const patience = ['--fetch-retries=1', '--fetch-retry-mintimeout=1000'];
  const wanted = `${provider}@${version ?? '1'}`;
  return runProgram('npm', ['install', '--prefix', MANAGER_PREFIX, ...patience, wanted]) && existsSync(MANAGER_BIN);
}

/** Puts the package manager on the path. Returns the version that stands in for a pinned one, or null for a failure. */
export function installPackageManager(manifest: Manifest): Record<string, string> | null {
  const manager = choosePackageManager(manifest);
  if (provide(manager)) return {};
  if (!pinnedManager(manifest, manager.name) || !provide(choosePackageManager(manifest, false))) return null;
  return { [MANAGER_TOOL]: `${manager.name}@${outputOf(manager.name, ['--version'])}` };
}
