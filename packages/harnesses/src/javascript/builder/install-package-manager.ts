import { existsSync, rmSync } from 'node:fs';
import { join } from '../runner/system/paths.js';
import { MANAGER_PREFIX, MANAGER_TOOL } from './manager-pin.js';
import type { PackageManager } from './package-manager.js';
import { env, managerBin, outputOf, runProgram } from './run-program.js';

/** The other managers have defaults and variables of their own, which the mirror that npm knows must replace too. */
export function useRegistry({ name, version }: PackageManager): void {
  const known = env.npm_config_registry ?? env.NPM_CONFIG_REGISTRY;
  if (known) Object.assign(env, { pnpm_config_registry: known, BUN_CONFIG_REGISTRY: known });
  if (name !== 'yarn') return;
  const registry = known ?? outputOf('npm', ['config', 'get', 'registry']) ?? undefined;
  Object.assign(env, { npm_config_registry: registry, YARN_NPM_REGISTRY_SERVER: registry });
  if (version?.startsWith('1')) env.YARN_REGISTRY = registry;
}

function provide({ name, version, packages }: PackageManager): boolean {
  if (name === 'npm' && version === null) return true;
  const installed = outputOf(name, ['--version']);
  if (installed && (version === null || `${installed}.`.startsWith(`${version}.`))) return true;
  // Some put their program in place with a script, whatever the user's settings say of scripts.
  const flags = ['--ignore-scripts=false', '--fetch-retries=1', '--fetch-retry-mintimeout=1000'];
  return packages.some((provider) => {
    const args = ['install', `${provider}@${version ?? '1'}`, '--prefix', MANAGER_PREFIX, ...flags];
    // One that needs a newer Node is refused before it is fetched.
    const isThere = runProgram('npm', [...args, '--engine-strict']) && existsSync(join(managerBin, name));
    if (isThere && outputOf(name, ['--version'])) return true;
    rmSync(MANAGER_PREFIX, { recursive: true, force: true });
    return false;
  });
}

/** Puts the package manager on the path. Returns the version that stands in for a pinned one, or null for a failure. */
export function installPackageManager(
  manager: PackageManager,
  unpinned: PackageManager | null,
): Record<string, string> | null {
  if (provide(manager)) return {};
  if (!unpinned || !provide(unpinned)) return null;
  return { [MANAGER_TOOL]: `${manager.name}@${outputOf(manager.name, ['--version'])}` };
}
