import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './shell.mjs';

/** The built file that `@perfbot/NAME`, and then `part`, stand for. It needs no link in `node_modules`. */
export function builtFileOf(name, part) {
  const folder = ['packages', 'apps'].map((group) => join(ROOT, group, name)).find(existsSync);
  const { exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, exports[`.${part}`].default);
}
