// Costs that are easy to miss and shapes that deserve a warning, measured both ways round.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, temporaryFolder } from '../../repository.mjs';
import { measureInContainers } from '../perfbot.mjs';

const SNIPPET = `import { WORK } from './work.mjs';
for (const [name, setup] of Object.entries(WORK)) bench(name, (call) => call(), { setup });`;

export function measureTraps(machine) {
  const dir = temporaryFolder();
  const work = readFileSync(new URL('work.mjs', import.meta.url));
  const [light, heavy] = ['light', 'heavy'].map((load) => commit(dir, { 'work.mjs': work, 'load.txt': load }));
  writeFileSync(join(dir, 'traps.js'), SNIPPET);
  const compare = (base, head) =>
    measureInContainers(machine, dir, ['--base', base, '--head', head, '--snippet', 'traps.js']).rows;
  const [rows, swapped] = [compare(light, heavy), compare(heavy, light)];
  const figures = rows.map(({ name, base, verdict, ratio, warnings }, index) => [
    name,
    {
      'light, ns': Number(base?.toPrecision(3)),
      verdict,
      ratio: ratio?.toFixed(3),
      'swapped, inverted': (1 / swapped[index].ratio).toFixed(3),
      warnings: warnings.map((warning) => warning.split(/[,.]/)[0]).join('; '),
    },
  ]);
  return Object.fromEntries(figures);
}
