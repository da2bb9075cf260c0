import type { Manifest } from './packages.js';

export const MANAGER_TOOL = 'the package manager';
/** It stays for the commands that are measured, in the one folder of a checkout that no build or size takes in. */
export const MANAGER_PREFIX = '.git/package-manager';
export const MANAGER_BIN = `${MANAGER_PREFIX}/node_modules/.bin`;

/** pnpm reads the first prefix up to version 10, and the second from 11 on. */
const pnpmSettings = (settings: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) =>
      ['npm', 'pnpm'].map((prefix) => [`${prefix}_config_${name}`, value]),
    ),
  );

/** For a manager that only runs a script, as a measured command may have it do. */
export const RUNNING_VARIABLES = {
  pnpm_config_pm_on_fail: 'ignore',
  pnpm_config_runtime_on_fail: 'ignore',
  // It would take packages that were installed in another folder for outdated.
  pnpm_config_verify_deps_before_run: 'false',
};

/** npm warns of each of these, since it doesn't know them. */
export const PNPM_ONLY_VARIABLES = pnpmSettings({
  // The build is copied elsewhere, so it must share no file with a store.
  package_import_method: 'copy',
  // Node and the manager have been chosen, and it must not fetch or demand others.
  manage_package_manager_versions: 'false',
  package_manager_strict: 'false',
});

export const MANAGER_VARIABLES = {
  ...PNPM_ONLY_VARIABLES,
  ...pnpmSettings({ engine_strict: 'false', update_notifier: 'false' }),
  pnpm_config_enable_global_virtual_store: 'false',
  ...RUNNING_VARIABLES,
};

const NAMES = ['pnpm', 'yarn', 'bun', 'npm'] as const;
export type ManagerName = (typeof NAMES)[number];

/** Volta can pin several, of which `preferred` is then taken. */
export function pinnedManager(
  manifest: Manifest,
  preferred: ManagerName,
): { name: ManagerName; version: string } | null {
  const [, named, exact] = /^\^?(\w+)@([^+]*)/.exec(manifest.packageManager ?? '') ?? [];
  const wishes = [
    { name: named, version: exact },
    ...[manifest.devEngines?.packageManager ?? []].flat(),
    ...(preferred === 'npm' ? NAMES : [preferred]).map((name) => ({ name, version: manifest.volta?.[name] })),
  ];
  for (const { name: wished, version = '' } of wishes) {
    const name = NAMES.find((one) => one === wished);
    if (name && /^[\^~>=v ]*\d[\w.\-^~<>=|* ]*$/.test(version)) return { name, version };
  }
  return null;
}
