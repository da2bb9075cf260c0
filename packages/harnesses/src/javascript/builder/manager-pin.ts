import type { Manifest } from './packages.js';

export const MANAGER_TOOL = 'the package manager';
/** It stays for the commands that are measured, in the one folder of a checkout that no build or size takes in. */
export const MANAGER_PREFIX = '.git/package-manager';
export const MANAGER_BIN = `${MANAGER_PREFIX}/node_modules/.bin`;

const NAMES = ['pnpm', 'yarn', 'npm'] as const;
type Name = (typeof NAMES)[number];

/** Volta can pin several, of which `preferred` is then taken. */
export function pinnedManager(manifest: Manifest, preferred: Name): { name: Name; version: string } | null {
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
