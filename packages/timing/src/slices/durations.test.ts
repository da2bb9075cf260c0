import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { nextDurations } from './durations.js';

/** The head's slices go up and down in runs of five, about a level that is `ratio` times the base's. */
function pairOf(ratio) {
  const slices = (costOf) => Array.from({ length: 20 }, (_, round) => ({ operations: 1, costNs: costOf(round) }));
  const warmUp = slices(() => 3e6);
  return [
    { warmUp, measured: warmUp },
    { warmUp, measured: slices((round) => 3e6 * ratio * (Math.floor(round / 5) % 2 ? 1.02 : 0.98)) },
  ];
}

const millisecondsAfter = (...ratios) =>
  nextDurations(ratios.map(pairOf), { firstNs: 150e6, mostNs: 2e9 }, STANDARD_RULE).measureNs / 1e6;

test('pairs get longer once five have left a benchmark undecided', () => {
  expect(millisecondsAfter(1.02, 1.02, 1.02, 1.02)).toBe(60);
  expect(millisecondsAfter(1.02, 1.02, 1.02, 1.02, 1.02)).toBeGreaterThan(180);
});

test('they stay short where it is the launches that differ, or the change is large', () => {
  expect(millisecondsAfter(0.95, 0.98, 1, 1.02, 1.05)).toBe(60);
  expect(millisecondsAfter(1.2, 1.2, 1.2, 1.2, 1.2)).toBe(60);
});
