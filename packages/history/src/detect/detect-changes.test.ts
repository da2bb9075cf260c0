import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NOISES, score, seeded, simulate } from '../../samples/simulate.mjs';
import { detectChanges, noiseOf } from './detect-changes.js';

const quiet = (random) => () => 0.02 * (random() - 0.5);
const series = (length, levelAt, noise = quiet, seed = 1) =>
  simulate(seeded(seed), noise, length, (row) => Math.log(levelAt(row)));
const levels = (...runs) => runs.flatMap(([value, rows]) => new Array(rows).fill(value));
const indexes = (values, options = {}) => detectChanges(values, options).map(({ index }) => index);

describe('in simulation', () => {
  test.each(Object.keys(NOISES))('%s', (name) => {
    const { falseAlarms, recall, precision, creeps } = score(detectChanges, NOISES[name], 30, 7);
    expect(falseAlarms).toBeLessThanOrEqual(name === 'random walk' ? 0.15 : 0.1);
    expect(Math.min(recall, precision, creeps)).toBeGreaterThanOrEqual(0.8);
  });
});

test('a step has its place, its levels and its reasons', () => {
  const [change, ...rest] = detectChanges(series(60, (row) => (row < 40 ? 1 : 1.15)));
  expect(rest).toEqual([]);
  expect(change).toMatchObject({ kind: 'step', from: 39, index: 40, ratio: expect.closeTo(1.15, 2) });
  expect(change.before / 1000).toBeCloseTo(1, 2);
  expect(change.checks.map(({ name }) => name)).toEqual(['size', 'significance', 'separation', 'lasting']);
  expect(change.checks.every(({ passed }) => passed)).toBe(true);
  expect(change.checks[3].reason).toContain('20 results');
});

test('a step within the noise is found, and says that its place is unsure', () => {
  const loud = (random) => () => 0.12 * (random() - 0.5);
  const [change] = detectChanges(series(200, (row) => (row < 100 ? 1 : 1.07), loud));
  expect(change.checks.find(({ name }) => name === 'separation').passed).toBe(false);
});

test('rows without a value count, and are stepped over', () => {
  const values = series(60, (row) => (row < 30 ? 1 : 2));
  for (const row of [0, 5, 28, 29, 30, 59]) values[row] = row === 5 ? Number.NaN : null;
  expect(detectChanges(values)).toMatchObject([{ from: 27, index: 31 }]);
});

test('the newest level needs three rows, or as many as are asked for', () => {
  const ending = (rows) => series(30, (row) => (row < 30 - rows ? 1 : 1.2));
  expect([1, 2, 3].map((rows) => indexes(ending(rows)))).toEqual([[], [], [27]]);
  expect(indexes(ending(2), { minRows: 2 })).toEqual([28]);
  expect(indexes(ending(1), { minRows: 1 })).toEqual([29]);
  expect(indexes(ending(4), { minRows: 5 })).toEqual([]);
});

test('a short history is enough', () => {
  expect(indexes([100.2, 99.6, 100.5, 115.1, 114.6, 115.4])).toEqual([3]);
  expect(indexes([100.2, 99.6, 100.5, 100.1, 114.6, 115.4, 115.2, 114.9, 115.3, 100.3, 99.8, 100])).toEqual([4, 9]);
});

test('a change that brings noise with it is found at the end', () => {
  expect(indexes([...series(50, () => 1), 1500, 1900, 1650, 2300, 1400])).toEqual([50]);
});

test('a slope is one drift, also while it goes on', () => {
  const [drift, ...rest] = detectChanges(series(200, (row) => 1 + 0.002 * Math.min(80, Math.max(0, row - 60))));
  expect(rest).toEqual([]);
  expect(drift).toMatchObject({ kind: 'drift', from: expect.closeTo(60, -1), index: expect.closeTo(140, -1) });
  expect(drift.ratio).toBeCloseTo(1.16, 2);
  expect(detectChanges(series(100, (row) => 1 + 0.002 * row))).toMatchObject([
    { kind: 'drift', ratio: expect.closeTo(1.2, 1) },
  ]);
});

test('a step on a slope is told apart from it', () => {
  const changes = detectChanges(series(200, (row) => 1.001 ** row * (row < 90 ? 1 : 1.3)));
  expect(changes).toMatchObject([{ kind: 'step', index: 90, ratio: expect.closeTo(1.3, 1) }, { kind: 'drift' }]);
});

test('two humps of unlike widths, far apart, are no change', () => {
  const humps = (random) => () => (random() < 0.5 ? 0.001 * random() : 3 + 0.03 * random());
  expect(indexes(series(200, () => 1, humps))).toEqual([]);
});

test('a step as large as the gap between two humps is found', () => {
  const humps = (random) => () => 0.01 * random() + (random() < 0.3 ? 0.1 : 0);
  const changes = detectChanges(series(200, (row) => (row < 120 ? 1 : Math.exp(0.1)), humps));
  expect(changes).toMatchObject([{ index: expect.closeTo(120, -1), ratio: expect.closeTo(1.105, 2) }]);
});

describe('an exact series', () => {
  test('has a change as soon as it moves by 1%', () => {
    expect(indexes(levels([1000, 50]))).toEqual([]);
    expect(detectChanges(levels([1000, 9], [1010, 1]))).toMatchObject([{ index: 9, before: 1000, after: 1010 }]);
    expect(indexes(levels([1000, 9], [1004, 9]))).toEqual([]);
    expect(indexes(levels([1000, 9], [1004, 9]), { minChange: 0.001 })).toEqual([9]);
    expect(indexes([1000, 1100], { exact: true })).toEqual([1]);
  });

  test('adds up its small steps, and keeps a large one apart', () => {
    const creep = Array.from({ length: 21 }, (_, step) => [1000 + 3 * step, 4]);
    expect(detectChanges(levels(...creep, [1200, 3]))).toMatchObject([
      { kind: 'drift', from: 3, index: 80, before: 1000, after: 1060 },
      { kind: 'step', index: 84, before: 1060, after: 1200 },
    ]);
  });

  test('is not one that flickers', () => {
    expect(indexes(levels([100, 20], [150, 1], [100, 20], [130, 1], [100, 9], [110, 9]))).toEqual([51]);
  });
});

test('zeros and negative values', () => {
  expect(detectChanges(levels([0, 10], [24, 10]))).toMatchObject([{ index: 10, before: 0, after: 24, ratio: null }]);
  expect(detectChanges(levels([24, 10], [0, 10]))).toMatchObject([{ index: 10, ratio: 0 }]);
  const values = series(80, (row) => (row < 50 ? 1 : 1.2));
  const ratio = expect.closeTo(1.2, 1);
  expect(detectChanges(values.map((value) => -value))).toMatchObject([{ index: 50, ratio }]);
  expect(detectChanges(values.map((value) => value - 1100))).toMatchObject([{ index: 50, ratio: null }]);
  expect(detectChanges(values.map((value, row) => (row % 17 === 3 ? 0 : value)))).toMatchObject([{ index: 50, ratio }]);
  expect(indexes(series(200, () => 1).map((value) => value - 1000))).toEqual([]);
});

test('a long series has each step once, also where its parts meet', () => {
  const steps = [300, 999, 1400, 2000, 2500, 3002, 3990];
  const values = series(4000, (row) => 1.2 ** (steps.filter((step) => step <= row).length % 2));
  expect(indexes(values)).toEqual(steps);
  expect(indexes(values, { recent: 1000 })).toEqual([3002, 3990]);
});

test('any numbers give changes in order, with finite levels', () => {
  const runs = fc.array(fc.tuple(fc.option(fc.oneof(fc.double(), fc.integer({ min: -3, max: 9 }))), fc.nat(8)), {
    size: 'medium',
  });
  const holds = (drawn, exact) => {
    const values = levels(...drawn);
    const changes = detectChanges(values, { exact });
    expect(Number.isFinite(noiseOf(values))).toBe(true);
    for (const [order, { from, index, before, after, checks }] of changes.entries()) {
      expect(from).toBeLessThan(index);
      expect(index).toBeGreaterThanOrEqual(changes[order - 1]?.index ?? 0);
      expect([values[index], before, after].every(Number.isFinite)).toBe(true);
      expect(checks.map(({ reason }) => reason).join()).not.toMatch(/NaN|Infinity/);
    }
  };
  fc.assert(fc.property(runs, fc.option(fc.boolean(), { nil: undefined }), holds), { seed: 1, numRuns: 300 });
});

test('the noise of a series is its own, whatever its steps and spikes', () => {
  const values = series(400, (row) => (row < 200 ? 1 : 3) * (row % 40 === 7 ? 2 : 1));
  expect(noiseOf(values)).toBeCloseTo(0.02 / Math.sqrt(12), 3);
  expect([[], [5], [0, 0, 0], [7, null, 7]].map(noiseOf)).toEqual([0, 0, 0, 0]);
});
