// `node test/benchmarks/cpp-layouts.mjs`: how far apart six builds of small hot loops are that differ only in unrelated
// code. They are built as the compiler would, with functions aligned, and also linked again for every launch.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { allowedCores } from '@perfbot/sandbox';
import { mean, median, variance } from '@perfbot/stats';
import { withLaunches } from '@perfbot/timing';
import { openCheckout } from '../cpp/checkout.mjs';
import { inProject, temporaryFolder } from './repository.mjs';

const [BUILDS, LAUNCHES, SLICES, CALLS] = [6, 8, 8, 4000];
const dir = temporaryFolder();
cpSync(inProject('test/benchmarks/cpp-layouts'), join(dir, 'work'), { recursive: true });
const checkout = await openCheckout(dir);
const { executables } = await checkout.build();
await checkout.sandbox.pin([(await allowedCores()).at(-1)]);

/** For each build, the log of its time in each launch, less that of all builds at that moment. */
async function measure(name, kind, relinks) {
  const logs = Array.from({ length: BUILDS }, () => []);
  for (let launch = 0; launch < LAUNCHES; launch++) {
    const launchers = [];
    for (let build = 0; build < BUILDS; build++) {
      const { program } = executables[kind + build];
      const linked = relinks ? await program.relink(checkout.step, 1 + launch * BUILDS + build) : program;
      launchers.push({ role: 'head', sandbox: checkout.sandbox, program: linked });
    }
    const times = await withLaunches(launchers, name, false, async (sides) => {
      const costs = sides.map(() => []);
      for (let slice = 0; slice < SLICES; slice++)
        for (const [index, side] of sides.entries())
          costs[index].push((await Object.assign(side, { count: CALLS }).slice()).costNs);
      return costs.map((all) => Math.log(median(all)));
    });
    for (const [build, time] of times.entries()) logs[build].push(time - mean(times));
  }
  return logs;
}

const percent = (log) => `${(100 * Math.expm1(log)).toFixed(1)}%`;
const table = {};
for (const name of ['sum', 'words', 'length']) {
  for (const [remedy, kind, relinks] of [
    ['none', 'plain'],
    ['aligned', 'aligned'],
    ['aligned and relinked', 'aligned', true],
  ]) {
    const logs = await measure(`Run/${name}`, kind, relinks);
    const levels = logs.map(median);
    table[`${name}, ${remedy}`] = {
      'slowest build over fastest': percent(Math.max(...levels) - Math.min(...levels)),
      'deviation of a launch': percent(Math.sqrt(mean(logs.map(variance)))),
    };
  }
}
console.table(table);
