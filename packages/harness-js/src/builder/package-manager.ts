import { existsSync, readFileSync } from 'node:fs';
import type { Manifest } from './packages.js';

export interface PackageManager {
  name: 'npm' | 'pnpm' | 'yarn';
  /** An exact version, a major one, or null for whichever is installed. */
  version: string | null;
  /** The package that provides that version. */
  package: string;
  /** Ways to install, strictest first. The lock file of a PR is often behind its package.json. */
  installs: string[][];
}

/** The major versions that wrote the lock formats that pnpm no longer reads. */
const PNPM_BY_LOCK_FORMAT: Record<string, string> = { '5': '7', '6': '8' };

const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');

export function choosePackageManager(manifest: Manifest): PackageManager {
  const [, named, version] = /^(npm|pnpm|yarn)@(\d[^+]*)/.exec(manifest.packageManager ?? '') ?? [];
  const name = named ?? nameFromFiles();
  if (name === 'pnpm') return pnpm(version);
  if (name === 'yarn') return yarn(version);
  const hasLock = existsSync('package-lock.json') || existsSync('npm-shrinkwrap.json');
  const installs = [...(hasLock ? [['ci']] : []), ['install'], ['install', '--legacy-peer-deps']];
  return { name: 'npm', version: null, package: 'npm', installs };
}

function nameFromFiles(): PackageManager['name'] {
  if (existsSync('pnpm-lock.yaml') || existsSync('pnpm-workspace.yaml')) return 'pnpm';
  return existsSync('yarn.lock') || existsSync('.yarnrc.yml') ? 'yarn' : 'npm';
}

function pnpm(named: string | undefined): PackageManager {
  const format = /^lockfileVersion: '?(\d+)/m.exec(read('pnpm-lock.yaml'))?.[1] ?? '';
  const version = named ?? PNPM_BY_LOCK_FORMAT[format] ?? '10';
  return { name: 'pnpm', version, package: 'pnpm', installs: [['install', '--no-frozen-lockfile']] };
}

function yarn(named: string | undefined): PackageManager {
  const isModern = existsSync('.yarnrc.yml') || /^__metadata:/m.test(read('yarn.lock'));
  // Yarn 1 hands over to a release that is checked in.
  const version = /^yarnPath:/m.test(read('.yarnrc.yml')) ? null : (named ?? (isModern ? '4' : '1'));
  const isClassic = version === null || /^1\b/.test(version);
  return { name: 'yarn', version, package: isClassic ? 'yarn' : '@yarnpkg/cli-dist', installs: [['install']] };
}
