import { expect, test } from 'vitest';
import { shareImprovement } from './recovery.js';

const figures = (base, head) => ({ base, head, ratio: base === 0 ? null : head / base, interval: null });
const standing = (...levels) =>
  levels.slice(1).map((head, id) => ({ id, regained: 0, result: figures(levels[id], head) }));
const recoveredBy = (regressions, base, head) =>
  shareImprovement(regressions, figures(base, head), Math.log(1.02))
    .filter(({ isRecovered }) => isRecovered)
    .map(({ regression }) => regression.id);

test('a revert mends its own regression, whatever came after', () => {
  expect(recoveredBy(standing(100, 115, 135), 135, 120)).toEqual([0]);
  expect(recoveredBy(standing(100, 115, 150), 150, 150 / 1.15)).toEqual([0]);
  expect(recoveredBy(standing(100, 115, 135), 135, 115)).toEqual([1]);
  expect(recoveredBy(standing(100, 115, 135), 135, 90)).toEqual([1, 0]);
  expect(recoveredBy(standing(0, 24), 24, 0)).toEqual([0]);
});

test('a part is no recovery, but parts add up to one', () => {
  const [regression] = standing(100, 200);
  const [{ regained, isRecovered }] = shareImprovement([regression], figures(200, 115), Math.log(1.02));
  expect(isRecovered).toBe(false);
  expect(recoveredBy([{ ...regression, regained }], 115, 101)).toEqual([0]);
});
