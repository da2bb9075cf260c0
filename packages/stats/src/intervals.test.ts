import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dueLook, estimate, plannedCounts } from './sequential-test.js';
import { signedRankEstimate } from './signed-rank.js';
import { criticalT } from './student.js';
import { judgeLogRatio, STANDARD_RULE } from './verdict.js';

test.each([
  [1, 0.05, 12.706],
  [2, 0.05, 4.303],
  [3, 0.01, 5.841],
  [10, 0.001, 4.587],
  [29, 0.05, 2.045],
])('t with %i degrees at %f is the tabled %f', (degrees, errorRate, expected) => {
  expect(criticalT(degrees, errorRate)).toBeCloseTo(expected, 3);
});

test('the signed-rank interval cuts at the tabled rank sum', () => {
  // For 10 values at 5% the tables give 8, so the interval runs from the 9th of the 55 averages to the 9th last.
  const values = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
  expect(signedRankEstimate(values, 0.05).interval).toEqual([6, 257]);
});

test('too few values to rank give an unbounded interval', () => {
  expect(signedRankEstimate([1, 2, 3, 4, 5], 0.05).interval).toEqual([-Infinity, Infinity]);
});

test('the first look comes as soon as ranks can decide', () => {
  expect([1, 4, 12, 200].map((benchmarks) => plannedCounts(0.05 / benchmarks)[0])).toEqual([5, 5, 6, 8]);
});

test('however early the clock cuts in, the looks spend the error rate and no more', () => {
  for (let cut = 1; cut < 120; cut++) {
    let spent = 0;
    for (let pairs = 1, look = null; !look?.isLast; pairs++) {
      look = dueLook(pairs, 0.0125, pairs >= cut);
      spent += look?.errorRate ?? 0;
    }
    expect(spent).toBeCloseTo(0.0125, 10);
  }
});

test('swapping the sides mirrors the verdict', () => {
  const mirror = { better: 'worse', worse: 'better', same: 'same', inconclusive: 'inconclusive' };
  const judge = (values) => judgeLogRatio(estimate(values, 0.01).interval, STANDARD_RULE);
  const noise = fc.array(fc.double({ min: -0.02, max: 0.02, noNaN: true }), { minLength: 4, maxLength: 30 });
  fc.assert(
    fc.property(noise, fc.integer({ min: -6, max: 6 }), (errors, percent) => {
      const values = errors.map((error) => error + percent / 100);
      expect(judge(values.map((value) => -value))).toBe(mirror[judge(values)]);
    }),
    { seed: 1 },
  );
});

test.each([
  [[0.011, 0.02], 'worse'],
  [[-0.5, -0.011], 'better'],
  [[-0.02, 0.02], 'same'],
  [[0.005, 0.04], 'inconclusive'],
])('%j is %s', (interval, verdict) => {
  expect(judgeLogRatio(interval, STANDARD_RULE)).toBe(verdict);
});
