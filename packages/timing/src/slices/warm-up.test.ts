import { expect, test } from 'vitest';
import { hasSettled, timeToSettle } from './warm-up.js';

/** Slices of 100 ns each, at these speeds. */
const slices = (speeds, compiling = false) =>
  speeds.map((ns) => ({ operations: 100 / ns, costNs: 100, compiling, asideNs: 0 }));

test.each([
  [[9], false],
  [[9, 9, 9, 9, 9, 3], false],
  [[9, 8, 7, 6, 5, 4], false],
  [[9, 3, 3, 3, 3, 3], true],
  [[9, 3, 3, 3, 7, 3], true],
])('a warm-up at %j has settled: %s', (speeds, expected) => {
  expect(hasSettled(slices(speeds))).toBe(expected);
});

test('a steady speed is not enough while the runtime is compiling', () => {
  expect(hasSettled(slices([3, 3, 3, 3], true))).toBe(false);
});

test('nor while other threads work beside the benchmark', () => {
  const busyUntil = (end) =>
    slices([3, 3, 3, 3, 3, 3]).map((slice, index) => ({ ...slice, asideNs: index < end ? 50 : 0 }));
  expect([hasSettled(busyUntil(5)), hasSettled(busyUntil(3))]).toEqual([false, true]);
});

test("threads that are the benchmark's own don't hold it up, but a compiler beside them does", () => {
  const aside = (asideNs) => slices([3, 3, 3, 3, 3, 3]).map((slice) => ({ ...slice, asideNs }));
  expect([hasSettled(aside(45), 0.4), hasSettled(aside(70), 0.4)]).toEqual([true, false]);
});

test('the time to settle runs past a plateau', () => {
  expect(timeToSettle(slices([9, 9, 9, 9, 3, 3, 3, 3, 3, 3]))).toBe(500);
});
