// The oldest and the newest vitest that perfbot stands in for. The newest asks for Node 22, so it can't be a dependency.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, run } from './shell.mjs';

const RELEASES = { '1.6.1': [], '5.1.2': ['vite@8', 'happy-dom@20'] };

/** Gives their `node_modules` folders, as a path does. */
export function installOtherVitests() {
  const folders = Object.entries(RELEASES).map(([version, more]) => {
    const prefix = join(ROOT, '.cache', `vitest-${version}`);
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    if (!existsSync(join(prefix, 'node_modules/.package-lock.json')))
      run(['npm', 'install', '--prefix', prefix, ...flags, `vitest@${version}`, ...more]);
    return join(prefix, 'node_modules');
  });
  return folders.join(delimiter);
}
