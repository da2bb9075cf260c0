import { expect, test } from 'vitest';
import { isSteady, timeToSteady } from './warm-up.js';

/** Slices of 100 ns each, at these speeds. */
const slices = (speeds, compiling = undefined) =>
  speeds.map((ns) => ({ operations: 100 / ns, costNs: 100, compiling }));

const withOthers = (slice, backgroundNs) => ({
  ...slice,
  wallNs: 0,
  accounts: { cpuNs: 0, runNs: 0, waitNs: 0, backgroundNs },
});

test.each([
  [[9], false],
  [[9, 9, 9, 9, 9, 3], false],
  [[9, 8, 7, 6, 5, 4], false],
  [[9, 3, 3, 3, 3, 3], true],
  [[9, 3, 3, 3, 7, 3], true],
])('a warm-up at %j is steady: %s', (speeds, expected) => {
  expect(isSteady(slices(speeds))).toBe(expected);
});

test('a steady speed is not enough while the runtime is compiling', () => {
  expect(isSteady(slices([3, 3, 3, 3], true))).toBe(false);
});

test('nor while other threads work beside the benchmark', () => {
  const busyUntil = (end) => slices([3, 3, 3, 3, 3, 3]).map((slice, index) => withOthers(slice, index < end ? 50 : 0));
  expect([isSteady(busyUntil(5)), isSteady(busyUntil(3))]).toEqual([false, true]);
});

test('unless the runner says that the runtime is done', () => {
  expect(isSteady(slices([3, 3, 3, 3], false).map((slice) => withOthers(slice, 50)))).toBe(true);
});

test("threads that are the benchmark's own don't hold it up, but a compiler beside them does", () => {
  const beside = (ns) => slices([3, 3, 3, 3, 3, 3]).map((slice) => withOthers(slice, ns));
  expect([isSteady(beside(45), 0.4), isSteady(beside(70), 0.4)]).toEqual([true, false]);
});

test('the time to a steady speed runs past a plateau', () => {
  expect(timeToSteady(slices([9, 9, 9, 9, 3, 3, 3, 3, 3, 3]))).toBe(500);
});
