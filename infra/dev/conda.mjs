import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, ROOT, run } from './shell.mjs';

/** Installs packages from conda-forge in a folder of `.cache`, once, and gives that folder. */
export function fromConda(name, packages, platform) {
  const home = join(ROOT, '.cache', name);
  const mark = join(home, `installed ${packages.join(' ')}`);
  if (existsSync(mark)) return home;
  if (!findProgram('micromamba')) throw new Error('micromamba is not installed');
  const options = ['--prefix', home, '--channel', 'conda-forge', ...(platform ? ['--platform', platform] : [])];
  run(['micromamba', 'create', '--yes', '--quiet', ...options, ...packages]);
  writeFileSync(mark, '');
  return home;
}
