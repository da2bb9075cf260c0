// Wine, and what perfbot needs on Windows.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { ROOT, run } from '../shell.mjs';
import { installSystemPackages } from '../system-packages.mjs';
import { buildWindowsGit, MINGW } from './git.mjs';

const PACKAGES = {
  wine: 'wine',
  '/usr/lib/wine/wine64': 'wine64',
  [`${MINGW}-gcc`]: 'gcc-mingw-w64-x86-64-win32',
  [`/usr/${MINGW}/lib/libz.a`]: 'libz-mingw-w64-dev',
  make: 'make',
  'redis-server': 'redis-server',
  ip: 'iproute2',
  unshare: 'util-linux',
};

function buildMissingLibrary() {
  const folder = join(ROOT, '.cache/wine-libraries');
  mkdirSync(folder, { recursive: true });
  run([`${MINGW}-gcc`, '-shared', '-o', join(folder, 'bcryptprimitives.dll'), 'infra/dev/wine/bcryptprimitives.c']);
  return join(folder, 'bcryptprimitives.dll');
}

/** Windows comes with this one, and Wine with none. */
function installTar() {
  const bin = join(fromConda('wine-tar', ['libarchive'], 'win-64'), 'Library/bin');
  copyFileSync(join(bin, 'bsdtar.exe'), join(bin, 'tar.exe'));
  return bin;
}

/** Gives the folders for Windows's path, and the library that Wine lacks. */
export function installWindowsPrograms() {
  const missing = installSystemPackages(PACKAGES);
  if (missing.length > 0) throw new Error(`Not installed: ${missing.join(', ')}`);
  const home = fromConda('wine-programs', ['nodejs=20', 'dotnet-sdk=10', 'm2-bash'], 'win-64');
  const path = [home, join(home, 'dotnet'), ...buildWindowsGit(), installTar(), join(home, 'Library/usr/bin')];
  return { path, library: buildMissingLibrary() };
}
