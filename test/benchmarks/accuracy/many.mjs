// Reports of many benchmarks: what they cost, and whether their size raises false alarms or hides a true one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, temporaryFolder } from '../repository.mjs';
import { measureInContainers } from './perfbot.mjs';

const library = (units) => ({
  'index.mjs': `export const units = ${units};
export function mix(rounds) { let state = 1; for (let i = 0; i < rounds; i++) state = Math.imul(state ^ i, 16777619); return state; }`,
});

/** `count` unchanged benchmarks, and one in their middle that does 10% more work if `isPlanted`. */
export function measureMany(machine, count, isPlanted) {
  const dir = temporaryFolder();
  const sides = ['--base', commit(dir, library(100)), '--head', commit(dir, library(110))];
  const lines = Array.from({ length: count }, (_, index) => `bench('same ${index}', () => mix(${1000 + index}));`);
  if (isPlanted) lines.splice(count / 2, 0, "bench('planted', () => mix(10 * units));");
  writeFileSync(join(dir, 'many.js'), ["import { mix, units } from './index.mjs';", ...lines].join('\n'));
  const { rows, seconds } = measureInContainers(machine, dir, [...sides, '--snippet', 'many.js']);
  return {
    seconds,
    alarms: rows.filter(({ name, verdict }) => name !== 'planted' && ['better', 'worse'].includes(verdict)).length,
    planted: rows.find(({ name }) => name === 'planted')?.verdict,
  };
}
