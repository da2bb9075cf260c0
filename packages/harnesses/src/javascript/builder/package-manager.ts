import { existsSync, readFileSync } from 'node:fs';
import { type ManagerName, pinnedManager } from './manager-pin.js';
import type { Manifest } from './packages.js';

export interface PackageManager {
  name: ManagerName;
  /** A version, a range, or null for whichever is installed. */
  version: string | null;
  /** The packages that provide that version, the best first. */
  packages: string[];
  lockFiles: string[];
  /** Ways to install with no script, strictest first. The lock file of a PR is often behind its package.json. */
  installs: string[][];
}

/** The major versions that wrote the lock formats that pnpm no longer reads. */
const PNPM_BY_LOCK_FORMAT: Record<string, string> = { '5': '7', '6': '8' };
const NPM_LOCKS = ['package-lock.json', 'npm-shrinkwrap.json'];
const BUN_LOCKS = ['bun.lock', 'bun.lockb'];

export const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** For the working directory. With `isPinned` off, it is the version that the lock file asks for. */
export function choosePackageManager(manifest: Manifest, isPinned = true): PackageManager {
  const pin = pinnedManager(manifest, nameFromFiles());
  return { npm, pnpm, yarn, bun }[pin?.name ?? nameFromFiles()](isPinned ? pin?.version : undefined);
}

function nameFromFiles(): ManagerName {
  if (existsSync('pnpm-lock.yaml') || existsSync('pnpm-workspace.yaml')) return 'pnpm';
  // Bun can write Yarn's lock file beside its own.
  if (BUN_LOCKS.some(existsSync) && !NPM_LOCKS.some(existsSync)) return 'bun';
  return existsSync('yarn.lock') || existsSync('.yarnrc.yml') ? 'yarn' : 'npm';
}

const withFlags = (ways: string[][], ...flags: string[]): string[][] => ways.map((args) => [...args, ...flags]);

function npm(named: string | undefined): PackageManager {
  const ways = [...(NPM_LOCKS.some(existsSync) ? [['ci']] : []), ['install'], ['install', '--legacy-peer-deps']];
  const installs = withFlags(ways, '--ignore-scripts');
  return { name: 'npm', version: named ?? null, packages: ['npm'], lockFiles: NPM_LOCKS, installs };
}

function pnpm(named: string | undefined): PackageManager {
  const lock = textOf('pnpm-lock.yaml');
  const format = /^lockfileVersion: '?(\d+)/m.exec(lock)?.[1] ?? '';
  // From version 11 on, the lock file may hold two documents.
  const version = named ?? PNPM_BY_LOCK_FORMAT[format] ?? (lock.startsWith('---') ? '11' : '10');
  const ways = [...(format ? [['install', '--frozen-lockfile']] : []), ['install', '--no-frozen-lockfile']];
  const installs = withFlags(
    ways,
    '--ignore-scripts',
    ...(existsSync('pnpm-workspace.yaml') ? [] : ['--ignore-workspace']),
  );
  // The second brings a Node of its own, for where this one is too old for the first.
  return { name: 'pnpm', version, packages: ['pnpm', '@pnpm/exe'], lockFiles: ['pnpm-lock.yaml'], installs };
}

function yarn(named: string | undefined): PackageManager {
  const isModern = existsSync('.yarnrc.yml') || /^__metadata:/m.test(textOf('yarn.lock'));
  // Yarn 1 hands over to a release that is checked in.
  const release = /^yarnPath:.*/m.exec(textOf('.yarnrc.yml'))?.[0];
  const version = release ? null : (named ?? (isModern ? '4' : '1'));
  const isClassic = /^\D*1\b/.test(version ?? '') || /yarn-1\./.test(release ?? '');
  const isSecond = /^\D*2\b/.test(version ?? '') || /yarn-2\./.test(release ?? '');
  const flags = isClassic
    ? ['--ignore-scripts', '--ignore-engines']
    : [isSecond ? '--skip-builds' : '--mode=skip-build'];
  const packages = [isClassic || release ? 'yarn' : '@yarnpkg/cli-dist'];
  return { name: 'yarn', version, packages, lockFiles: ['yarn.lock'], installs: [['install', ...flags]] };
}

function bun(named: string | undefined): PackageManager {
  const ways = [...(BUN_LOCKS.some(existsSync) ? [['install', '--frozen-lockfile']] : []), ['install']];
  const installs = withFlags(ways, '--ignore-scripts', '--backend=copyfile');
  return { name: 'bun', version: named ?? '1', packages: ['bun'], lockFiles: BUN_LOCKS, installs };
}
