import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { compareLevels, judgePairs } from './judge.js';

const OVERHEAD_NS = 2;
const slices = (times) => times.map((ns) => ({ operations: 1000, costNs: 1000 * (ns + OVERHEAD_NS) }));

/** Each side is a list of one launch's slices, in ns an operation. */
function judge(base, head, samples = {}) {
  const pairs = Array.from({ length: 10 }, (_, pair) =>
    Object.entries({ base, head }).map(([role, times], side) => ({
      role,
      measured: slices(times.map((ns) => ns * (1 + 0.001 * Math.sin(pair * 7 + side * 3)))),
      empty: slices([0]),
      ...samples,
    })),
  );
  return judgePairs('name', pairs, 0.01, STANDARD_RULE);
}

test("the harness's overhead is taken out of the times and the ratio", () => {
  const { base, head, ratio, verdict } = judge([2], [3]);
  expect([base, head, ratio]).toEqual([expect.closeTo(2, 1), expect.closeTo(3, 1), expect.closeTo(1.5, 2)]);
  expect(verdict).toBe('worse');
});

test("a slow side's few calls to a slice don't raise the overhead of a quick one", () => {
  const SLICE_OVERHEAD_NS = 50_000;
  const samples = (role, ns, operations) => ({
    role,
    measured: [{ operations, costNs: operations * ns + SLICE_OVERHEAD_NS }],
    empty: [{ operations, costNs: SLICE_OVERHEAD_NS }],
  });
  const pairs = Array(10).fill([samples('base', 1000, 3000), samples('head', 100_000, 30)]);
  expect(judgePairs('name', pairs, 0.01, STANDARD_RULE)).toMatchObject({ base: 1000, head: 100_000 });
});

test('a stall in one slice of ten counts in full', () => {
  expect(judge(Array(10).fill(100), [...Array(9).fill(100), 400]).ratio).toBeCloseTo(1.3, 2);
});

test('swapping the sides gives the inverse ratio', () => {
  expect(judge([100], [130]).ratio * judge([130], [100]).ratio).toBeCloseTo(1, 2);
});

test('an undecided interval that spans orders of magnitude is left out', () => {
  const compare = (heads) => compareLevels([100, 100], heads, 0.01, STANDARD_RULE);
  expect(compare([20, 300])).toMatchObject({ verdict: 'inconclusive', interval: null, smallestChange: null });
  expect(compare([100, 102])).toMatchObject({ verdict: 'inconclusive', interval: expect.any(Array) });
});

test('two empty sides are the same, with a warning and no ratio', () => {
  expect(judge([0.01], [0.2])).toMatchObject({
    verdict: 'same',
    ratio: null,
    interval: null,
    warnings: [expect.stringContaining('no slower than an empty benchmark')],
  });
});

test('one empty side gives an amount in place of a wild ratio', () => {
  expect(judge([-0.05], [40])).toMatchObject({
    verdict: 'worse',
    base: 0,
    ratio: null,
    difference: expect.closeTo(40, 0),
  });
  expect(judge([40], [0]).verdict).toBe('better');
});

test('a side just above the resolution is no change from one just below', () => {
  expect(judge([0.28], [0.34]).verdict).toBe('same');
});

test('launches that were still warming up are pointed out', () => {
  expect(judge([50], [50], { wasStillWarming: true }).warnings).toEqual([
    expect.stringContaining('still getting faster'),
  ]);
});
