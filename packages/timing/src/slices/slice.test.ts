import { expect, test } from 'vitest';
import { costOf, splitEmpty } from './slice.js';

const QUIET = { cpuNs: 0, runNs: 0, waitNs: 0, othersWaitNs: 0, backgroundNs: 0, slept: false, hasChildren: false };

test.each([
  ['running alone', 30, { cpuNs: 30, runNs: 30 }, 30],
  ['a neighbour takes the core', 70, { cpuNs: 30, runNs: 30, waitNs: 40 }, 30],
  ['the hypervisor takes the core', 70, { cpuNs: 30, runNs: 30 }, 30],
  ['its own collector takes the core', 50, { cpuNs: 50, runNs: 30, waitNs: 20, slept: true }, 50],
  ['sleeping', 100, { cpuNs: 10, runNs: 10, slept: true }, 100],
  ['sleeping, then waiting for a neighbour', 140, { cpuNs: 10, runNs: 10, waitNs: 40, slept: true }, 100],
  [
    'waiting for its worker, which waits for a neighbour',
    100,
    { cpuNs: 60, runNs: 10, othersWaitNs: 40, slept: true },
    60,
  ],
  ['four threads on four cores', 30, { cpuNs: 120, runNs: 30 }, 30],
  ['work that goes on after the slice', 30, { cpuNs: 30, runNs: 30, backgroundNs: 15 }, 45],
])('the cost of %s', (_, wallNs, accounts, costNs) => {
  expect(costOf({ operations: 1, wallNs, accounts: { ...QUIET, ...accounts } })).toBe(costNs);
});

test('without accounts, the cost is the wall time', () => {
  expect(costOf({ operations: 1, wallNs: 70 })).toBe(70);
});

test.each([
  ['one core', 50, { cpuNs: 50, runNs: 30, waitNs: 20, backgroundNs: 900 }, 920],
  ['two cores', 30, { cpuNs: 60, runNs: 30, backgroundNs: 900 }, 900],
])('on %s, other threads are no part of an empty slice', (_, wallNs, accounts, leftOverNs) => {
  const timed = { operations: 1, wallNs, accounts: { ...QUIET, ...accounts } };
  expect(splitEmpty(timed)).toMatchObject({ empty: { costNs: 30 }, leftOverNs });
});
