import { existsSync, readFileSync } from 'node:fs';
import { pinnedManager } from './manager-pin.js';
import type { Manifest } from './packages.js';

export interface PackageManager {
  name: 'npm' | 'pnpm' | 'yarn';
  /** A version, a range, or null for whichever is installed. */
  version: string | null;
  /** The package that provides that version. */
  package: string;
  lockFiles: string[];
  /** Ways to install, strictest first. The lock file of a PR is often behind its package.json. */
  installs: string[][];
}

/** The major versions that wrote the lock formats that pnpm no longer reads. */
const PNPM_BY_LOCK_FORMAT: Record<string, string> = { '5': '7', '6': '8' };

const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** With `isPinned` off, it is the version that the lock file asks for. */
export function choosePackageManager(manifest: Manifest, isPinned = true): PackageManager {
  const pin = pinnedManager(manifest, nameFromFiles());
  const name = pin?.name ?? nameFromFiles();
  const version = isPinned ? pin?.version : undefined;
  if (name === 'pnpm') return pnpm(version);
  if (name === 'yarn') return yarn(version);
  const lockFiles = ['package-lock.json', 'npm-shrinkwrap.json'];
  const installs = [...(lockFiles.some(existsSync) ? [['ci']] : []), ['install'], ['install', '--legacy-peer-deps']];
  return { name: 'npm', version: version ?? null, package: 'npm', lockFiles, installs };
}

function nameFromFiles(): PackageManager['name'] {
  if (existsSync('pnpm-lock.yaml') || existsSync('pnpm-workspace.yaml')) return 'pnpm';
  return existsSync('yarn.lock') || existsSync('.yarnrc.yml') ? 'yarn' : 'npm';
}

function pnpm(named: string | undefined): PackageManager {
  const format = /^lockfileVersion: '?(\d+)/m.exec(read('pnpm-lock.yaml'))?.[1] ?? '';
  const version = named ?? PNPM_BY_LOCK_FORMAT[format] ?? '10';
  const frozen = format ? [['install', '--frozen-lockfile']] : [];
  const installs = [...frozen, ['install', '--no-frozen-lockfile']];
  return { name: 'pnpm', version, package: 'pnpm', lockFiles: ['pnpm-lock.yaml'], installs };
}

function yarn(named: string | undefined): PackageManager {
  const isModern = existsSync('.yarnrc.yml') || /^__metadata:/m.test(read('yarn.lock'));
  // Yarn 1 hands over to a release that is checked in.
  const version = /^yarnPath:/m.test(read('.yarnrc.yml')) ? null : (named ?? (isModern ? '4' : '1'));
  const isClassic = version === null || /^\D*1\b/.test(version);
  const provider = isClassic ? 'yarn' : '@yarnpkg/cli-dist';
  return { name: 'yarn', version, package: provider, lockFiles: ['yarn.lock'], installs: [['install']] };
}
