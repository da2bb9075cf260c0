// Another release of Node than the machine's, for the tests of repositories that pin one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, run } from './shell.mjs';
import { CACHE } from './test-image.mjs';

/** Its folder, from conda-forge. */
export function installSecondNode() {
  const major = process.versions.node.startsWith('26.') ? 24 : 26;
  const home = join(CACHE, `node-${major}`);
  if (existsSync(join(home, 'bin/node'))) return home;
  if (!findProgram('micromamba')) throw new Error('micromamba is not installed');
  run(['micromamba', 'create', '--yes', '--quiet', '--prefix', home, '--channel', 'conda-forge', `nodejs=${major}`]);
  return home;
}
