import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { isDecided } from './judge-series.js';
import { Rows } from './rows.js';
import { variantsOf } from './variants.js';

const SIDES = { base: { commit: 'a', label: 'main' }, head: { commit: 'b', label: 'PR' } };

/** `valuesOf` gives a side's values in a round, by part. */
function judged(benchmark, rounds, valuesOf, value = { metric: 'time', unit: 'ns', direction: 'smaller' }) {
  const [variant] = variantsOf(benchmark);
  const rows = new Rows(benchmark, [variant], SIDES, () => true);
  for (let round = 0; round < rounds; round++) {
    for (const role of ['base', 'head']) {
      const values = Object.entries(valuesOf(role, round)).map(([part, amount]) => ({ ...value, part, value: amount }));
      rows.samplesOf(variant, role).addRound([{ values, missing: [], warnings: [], exit: null }]);
    }
  }
  return Object.fromEntries(rows.look(STANDARD_RULE, 0.05 / rows.countOpen().rows).map((row) => [row.name, row]));
}

test('among 2,000 noisy rows, the one regression is found and no other is called a change', () => {
  let state = 7;
  const noise = () => {
    state = (state * 48_271) % 2_147_483_647;
    return 1 + 0.04 * (state / 2_147_483_647);
  };
  const rows = judged({ run: 'x', format: 'go' }, 18, (role) =>
    Object.fromEntries(
      Array.from({ length: 2000 }, (_, row) => [`b${row}`, noise() * (row === 77 && role === 'head' ? 1.1 : 1)]),
    ),
  );
  const changed = Object.values(rows).filter(({ verdict }) => verdict === 'worse' || verdict === 'better');
  expect(changed).toMatchObject([{ name: 'b77', verdict: 'worse' }]);
});

test('swapping the sides, or the direction, turns the verdict round', () => {
  const verdictOf = (slower, direction) =>
    judged({ run: 'x', format: 'go' }, 8, (role, round) => ({ a: (role === slower ? 120 : 100) + round }), {
      metric: 'n',
      unit: '',
      direction,
    }).a.verdict;
  expect([verdictOf('head', 'smaller'), verdictOf('base', 'smaller')]).toEqual(['worse', 'better']);
  expect([verdictOf('head', 'bigger'), verdictOf('base', 'bigger')]).toEqual(['better', 'worse']);
});

test('a row that is missing from some rounds has failed', () => {
  const rows = judged({ run: 'x', format: 'go' }, 4, (role, round) =>
    role === 'head' && round === 2 ? { b: 1 } : { a: 1, b: 1 },
  );
  expect(rows.a).toMatchObject({
    verdict: 'failed',
    head: null,
    failure: { message: 'It is missing from 1 of 4 rounds.' },
  });
  expect(rows.b.verdict).toBe('same');
});

test("the steps' peak memory is their largest, and counts from 1 MiB", () => {
  const MIB = 2 ** 20;
  const rows = judged(
    { name: 'a', steps: { x: 'x', y: 'y' } },
    6,
    (role) => (role === 'head' ? { x: 2.5 * MIB, y: 12 * MIB } : { x: 2 * MIB, y: 8 * MIB }),
    { metric: 'memory', unit: 'B', direction: 'smaller' },
  );
  expect(rows.a).toMatchObject({ base: 8 * MIB, head: 12 * MIB, verdict: 'worse' });
  expect(rows['a/x']).toMatchObject({ verdict: 'inconclusive', warnings: [expect.stringContaining('1 MiB')] });
});

test('a small difference in peak memory gets more rounds only while it may be chance', () => {
  const rowOf = (kibibytes) =>
    judged(
      { name: 'a', steps: { x: 'x' } },
      8,
      (role, round) => ({ x: 1024 * (role === 'head' ? kibibytes(round) : 2000) }),
      {
        metric: 'memory',
        unit: 'B',
        direction: 'smaller',
      },
    )['a/x'];
  const [steady, loose] = [rowOf(() => 2200), rowOf((round) => (round % 4 ? 2200 : 1900))];
  expect([steady, loose].map((row) => [row.verdict, isDecided(row)])).toEqual([
    ['inconclusive', true],
    ['inconclusive', false],
  ]);
});
