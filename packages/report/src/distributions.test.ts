import { expect, test } from 'vitest';
import { distributionsOf } from './distributions.js';

const compare = (base, head, ...results) => ({ base: { label: base }, head: { label: head }, results });
const time = { name: 'a', metric: 'time', unit: 'ns' };
const of = (comparisons, rest) => distributionsOf({ report: { comparisons }, samples: [], rounds: [], ...rest });
const slice = (pair, side, phase, operations, costNs) => ({
  benchmark: 'a',
  comparison: 0,
  pair,
  side,
  phase,
  operations,
  costNs,
});

test("slices count without warm-up and the harness's own cost, and only for time", () => {
  const samples = [
    slice(0, 'base', 'warm-up', 1, 9000),
    slice(0, 'base', 'empty', 10, 20),
    slice(0, 'base', 'measure', 30, 360),
    slice(0, 'base', 'measure', 10, 80),
    slice(0, 'head', 'empty', 10, 20),
    slice(0, 'head', 'measure', 10, 220),
    slice(1, 'head', 'measure', 10, 190),
  ];
  expect(of([compare('main', 'PR', time, { ...time, metric: 'allocated' })], { samples })).toEqual([
    [{ base: { launches: [9], slices: [6, 10] }, head: { launches: [20, 19], slices: [19, 20] } }, null],
  ]);
});

test('many slices keep their ends', () => {
  const samples = Array.from({ length: 5000 }, (_, index) => slice(0, 'head', 'measure', 1, 5000 - index));
  const [[{ base, head }]] = of([compare('main', 'PR', time)], { samples });
  expect([base, head.slices.length, head.slices[0], head.slices.at(-1)]).toEqual([null, 200, 1, 5000]);
});

test('each comparison gets its own rounds of the base, also where both sides have one label', () => {
  const table = (head, ofBase, ofHead) => ({
    metric: 'time',
    columns: [
      { title: 'a on main (ns)', values: ofBase },
      { title: `a on ${head} (ns)`, values: ofHead },
    ],
  });
  const launches = (all) => all.map(([{ base, head }]) => [base.launches, head.launches]);
  const rounds = [table('one', [1], [2]), table('two', [3], [4])];
  expect(launches(of([compare('main', 'one', time), compare('main', 'two', time)], { rounds }))).toEqual([
    [[1], [2]],
    [[3], [4]],
  ]);
  expect(launches(of([compare('main', 'main', time)], { rounds: [table('main', [5], [6])] }))).toEqual([[[5], [6]]]);
});
