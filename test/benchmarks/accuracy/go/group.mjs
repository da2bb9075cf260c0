import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, sum } from '@perfbot/stats';
import { temporaryFolder } from '../../repository.mjs';

const RUNS = 10;
const ALPHA = 0.05;
const PREFIX = 'work_test.go > ';

const source = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

/** Mann-Whitney's exact two-sided p. Tied values share their ranks, which are doubled to stay whole. */
function uTest(base, head) {
  const all = [...base, ...head];
  const rankOf = (value) => all.filter((one) => one < value).length + all.filter((one) => one <= value).length + 1;
  // For each number of values, the ways in which their ranks reach each sum.
  const ways = Array.from({ length: base.length + 1 }, () => Array(2 * all.length ** 2 + 1).fill(0));
  ways[0][0] = 1;
  for (const rank of all.map(rankOf))
    for (let count = base.length; count > 0; count--)
      for (let total = rank; total < ways[0].length; total++) ways[count][total] += ways[count - 1][total - rank];
  const [sums, seen] = [ways[base.length], sum(base.map(rankOf))];
  return Math.min(1, (2 * Math.min(sum(sums.slice(0, seen + 1)), sum(sums.slice(seen)))) / sum(sums));
}

/** Ten runs of the base and then ten of the head. benchstat compares the medians, and calls p below 0.05 a change. */
function benchstat({ machine, checkouts, names }) {
  const executables = checkouts.map((cwd) => {
    const executable = join(temporaryFolder(), 'test');
    execFileSync('go', ['test', '-c', '-o', executable], { cwd });
    return executable;
  });
  return names.map((name) => {
    const started = performance.now();
    const flags = ['-test.run=^$', `-test.bench=^${name.slice(PREFIX.length)}$`, `-test.count=${RUNS}`];
    const [base, head] = executables.map((executable) => {
      const output = execFileSync('taskset', ['-c', machine.cores.join(','), executable, ...flags], {
        encoding: 'utf8',
      });
      return [...output.matchAll(/([\d.]+) ns\/op/g)].map(([, ns]) => Number(ns));
    });
    const ratio = median(head) / median(base);
    const verdict = uTest(base, head) >= ALPHA ? 'same' : ratio > 1 ? 'worse' : 'better';
    return { name, verdict, ratio, interval: null, base: median(base), seconds: (performance.now() - started) / 1000 };
  });
}

export const go = {
  inProcesses: true,
  names: [...source('work_test.go').matchAll(/^func (Benchmark\w+)/gm)].map(([, name]) => PREFIX + name),

  filesFor: (units) => ({
    'go.mod': 'module example.com/work\n\ngo 1.19\n',
    'work.go': source('work.go'),
    'work_test.go': source('work_test.go'),
    'units.go': `package work\n\nvar units = ${units}\n`,
  }),

  argumentsFor: (names) => names.flatMap((name) => ['--filter', name]),

  peers: { benchstat },
};
