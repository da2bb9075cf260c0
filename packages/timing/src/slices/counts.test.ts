import { STANDARD_RULE } from '@perfbot/stats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countRows } from './counts.js';

/** `countsOf` gives one launch's counts. */
function rows(countsOf) {
  const pairs = Array.from({ length: 12 }, (_, pair) =>
    ['base', 'head'].map((role) => ({ role, measured: [{ counts: countsOf(role, pair) }] })),
  );
  return Object.fromEntries(countRows('name', pairs, 0.05, STANDARD_RULE).map((row) => [row.metric, row]));
}

test('from nothing to something is worse, by an amount', () => {
  const { allocated, ...rest } = rows((role) => ({ operations: 1000, allocated: role === 'head' ? 24_000 : 0 }));
  expect(allocated).toMatchObject({ base: 0, head: 24, ratio: null, interval: null, difference: 24, verdict: 'worse' });
  expect(rest).toEqual({});
});

test('what the runtime allocates in one launch changes nothing', () => {
  const { allocated } = rows((role, pair) => ({ operations: 4, allocated: role === 'head' && pair === 3 ? 336 : 0 }));
  expect(allocated).toMatchObject({ base: 0, head: 0, verdict: 'same' });
});

test('twice the collections are worse, and a generation that was never collected has no row', () => {
  const all = rows((role) => ({ operations: 1e6, allocated: 0, gen0: role === 'head' ? 40 : 20, gen1: 0 }));
  expect(Object.keys(all)).toEqual(['allocated', 'gen0']);
  expect(all.gen0).toMatchObject({ ratio: expect.closeTo(2), verdict: 'worse' });
});

test('the same code never changes its collections, wherever each side starts between two of them', () => {
  const share = fc.double({ min: 0, max: 0.999, noNaN: true });
  const operations = fc.array(fc.integer({ min: 5, max: 5000 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(share, share, fc.integer({ min: 1, max: 20_000 }), operations, (base, head, period, lengths) => {
      const { gen0 } = rows((role, pair) => ({
        operations: lengths[pair],
        allocated: 24 * lengths[pair],
        gen0: Math.floor({ base, head }[role] + lengths[pair] / period),
      }));
      expect(gen0.verdict).toMatch(/same|inconclusive/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a difference that one collection more or less could explain is inconclusive, not same', () => {
  const { gen0 } = rows((role) => ({ operations: 1000, allocated: 8, gen0: role === 'head' ? 1 : 2 }));
  expect(gen0).toMatchObject({ ratio: 0.5, verdict: 'inconclusive' });
});

test('a row that is the same has its whole interval within the bounds', () => {
  const launches = fc.array(fc.integer({ min: 0, max: 2 }), { minLength: 12, maxLength: 12 });
  let same = 0;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), launches, launches, (usual, base, head) => {
      const { gen0 } = rows((role, pair) => ({ operations: 1000, gen0: usual + { base, head }[role][pair] }));
      if (gen0.verdict !== 'same') return;
      same++;
      expect(gen0.interval[0]).toBeGreaterThanOrEqual(1 / 1.03 - 1e-9);
      expect(gen0.interval[1]).toBeLessThanOrEqual(1.03);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(same).toBeGreaterThan(50);
});

test('half an allocation a call is no change, whichever way each side rounds it', () => {
  const { allocations } = rows((role) => ({ operations: 1000, allocations: role === 'head' ? 501 : 499 }));
  expect(allocations.verdict).toMatch(/same|inconclusive/);
  expect(rows((role) => ({ operations: 10, allocations: role === 'head' ? 10 : 0 })).allocations.verdict).toBe('worse');
});

test("a benchmark's own figure is judged by its name, and gets no verdict where that doesn't tell", () => {
  const metricsOf = (value) => ['compares/op', 'rows/s', 'depth'].map((name) => ({ name, value }));
  const pairs = Array.from({ length: 12 }, () =>
    ['base', 'head'].map((role, index) => ({
      role,
      measured: [{ operations: 5, metrics: metricsOf(10 + 10 * index) }],
    })),
  );
  expect(
    countRows('name', pairs, 0.05, STANDARD_RULE).map(({ metric, head, verdict }) => [metric, head, verdict]),
  ).toEqual([
    ['compares/op', 20, 'worse'],
    ['rows/s', 20, 'better'],
    ['depth', 20, 'inconclusive'],
  ]);
});
