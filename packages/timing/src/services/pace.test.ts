import { expect, test } from 'vitest';
import { resized } from './pace.js';

test('a slice at a concurrency has whole waves, and one at a rate any count', () => {
  const countsAt = (interval: number) =>
    [0.75, 1.05, 1.2].map((size) => resized({ count: 80, connections: 16, interval, patience: 1 }, size).count);
  expect(countsAt(0)).toEqual([64, 80, 96]);
  expect(countsAt(1e6)).toEqual([60, 84, 96]);
});
