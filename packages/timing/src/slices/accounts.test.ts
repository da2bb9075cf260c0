import { expect, test } from 'vitest';
import { AccountKeeper } from './accounts.js';

const at = (cpuNs, runNs, more = {}) => ({ cpuNs, runNs, waitNs: 0, sleeps: 0, ...more });
const BUSY = { start: at(0, 0), end: at(100, 100) };

test('a slice has what the counters rose by', () => {
  const start = at(1000, 900, { waitNs: 50, sleeps: 7, othersWaitNs: 10 });
  const end = at(1060, 940, { waitNs: 55, sleeps: 8, othersWaitNs: 30 });
  expect(new AccountKeeper().add(100, { start, end })).toEqual({
    cpuNs: 60,
    runNs: 40,
    waitNs: 5,
    othersWaitNs: 20,
    backgroundNs: 0,
    slept: true,
    hasChildren: false,
  });
});

test('a thread that ends leaves no negative wait', () => {
  const readings = { start: at(0, 0, { othersWaitNs: 90 }), end: at(100, 100, { othersWaitNs: 5 }) };
  expect(new AccountKeeper().add(100, readings).othersWaitNs).toBe(0);
});

test.each([
  ['other threads', {}, { start: at(150, 110) }, 40],
  ['the runner itself', {}, { start: at(150, 150) }, 0],
  ['clocks that were read a moment apart', {}, { start: at(150, 151) }, 0],
  ['other threads, until the set-up', {}, { beforeSetUp: at(150, 110), start: at(900, 300) }, 40],
  ['other threads, after a clean-up', { areSums: true }, { start: at(150, 110) }, 0],
  ['other threads, before summed stretches', {}, { start: at(150, 110), areSums: true }, 0],
])('background work between slices: %s', (_, first, second, backgroundNs) => {
  const keeper = new AccountKeeper();
  keeper.add(100, { ...BUSY, ...first });
  expect(keeper.add(100, { end: at(1000, 400), ...second }).backgroundNs).toBe(backgroundNs);
});

test.each([
  ['one that ended in the slice', 500, { end: at(100, 100, { childFaults: 9 }) }, true],
  ['one that still runs', 500, { hasRunningChild: true }, true],
  [
    'one that ended in the set-up',
    500,
    { start: at(0, 0, { childFaults: 9 }), end: at(100, 100, { childFaults: 9 }) },
    false,
  ],
  ['one that took nothing from the slice', 101, { hasRunningChild: true }, false],
  ['none, beside a busy neighbour', 500, {}, false],
])('child processes: %s', (_, wallNs, readings, expected) => {
  expect(new AccountKeeper().add(wallNs, { ...BUSY, ...readings }).hasChildren).toBe(expected);
});

test.each([
  ['sleeps', 500, { end: at(100, 100, { sleeps: 1 }) }, 3],
  ['gives its work to other threads', 100, { end: at(100, 30) }, 3],
  ['has a child', 500, { hasRunningChild: true }, 3],
  ['has a compiler beside it', 100, { end: at(150, 100, { sleeps: 1 }) }, 0],
  ['waits for a neighbour', 500, { end: at(100, 100, { waitNs: 400, sleeps: 1 }) }, 0],
])('the costly readings are asked for at first, and after a slice that %s', (_, wallNs, readings, expected) => {
  const keeper = new AccountKeeper();
  expect(keeper.readsAll).toBe(true);
  keeper.add(wallNs, { ...BUSY, ...readings });
  let slices = 0;
  for (; keeper.readsAll; slices++) keeper.add(100, BUSY);
  expect(slices).toBe(expected);
});
