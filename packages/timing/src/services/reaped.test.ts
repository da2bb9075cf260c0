import { expect, test } from 'vitest';
import { figuresOf } from './figures.js';
import { sliceOf } from './load-slice.js';
import { withEvenTicks } from './reaped.js';

const MS = 1e6;

/** Slices of one request of 4 ms. `readingAt` gives the CPU time so far, and how much of it was reaped, in milliseconds. */
function valuesOf(readingAt: (slice: number) => number[]) {
  const reading = (slice: number) => {
    const [cpuNs, reapedNs] = readingAt(slice).map((ms) => ms * MS);
    return { threads: [], cpuNs, serverNs: cpuNs, reapedNs };
  };
  const rest = { starts: [0], ends: [4 * MS], after: [], generator: { cpuNs: 0, waitNs: 0 } };
  const loads = Array.from({ length: 10 }, (_, at) => ({
    answer: { ...rest, before: reading(at) },
    next: reading(at + 1),
  }));
  const slices = withEvenTicks(loads).map(({ answer, next }) => sliceOf(answer, next, 1));
  return figuresOf({ connections: 1, rate: 0 }, slices, {}).values;
}
const inTicks = (ms: number): number => 10 * Math.floor(ms / 10);

test('a server that starts a process for each request is not charged for whole ticks', () => {
  const withLastChild = (slice: number) => [inTicks(3 * slice) + 3 * (slice % 2), inTicks(3 * slice)];
  expect(valuesOf(withLastChild)).toMatchObject({ time: 4 * MS, cpu: 3 * MS });
});

test('CPU time that is exact stays in its own slice', () => {
  expect(valuesOf((slice) => [slice < 5 ? 0 : 14, 50]).time).toBe(5 * MS);
});
