// What the tests of logs share.
import { readFileSync } from 'node:fs';
import { type Reading, readResults } from '../src/index.js';

export const sample = (file: string) => readFileSync(new URL(`../samples/${file}`, import.meta.url), 'utf8');
export const read = (...lines: string[]) => readResults(`${lines.join('\n')}\n`);
export const times = ({ results }: Reading) =>
  Object.fromEntries(results.filter(({ metric }) => metric === 'time').map(({ name, value }) => [name, value]));
export const failures = ({ failed }: Reading) => Object.fromEntries(failed.map(({ name, reason }) => [name, reason]));

export const metricsOf = ({ results }: Reading, name: string) =>
  Object.fromEntries(results.filter((row) => row.name === name).map(({ metric, value }) => [metric, value]));
