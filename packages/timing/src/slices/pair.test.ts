import { expect, test } from 'vitest';
import { measurePair } from './pair.js';
import { SideLaunch } from './side-launch.js';
import { costPerOperation, totalCost } from './slice.js';

/** A launch whose calls take `callNs`, and every `period`th `stallNs` more. */
function launchOf(role, { callNs, period = Infinity, stallNs = 0 }) {
  let calls = 0;
  async function slice(operations, isEmpty) {
    if (isEmpty) return { operations, wallNs: operations };
    const stalls = Math.floor((calls + operations) / period) - Math.floor(calls / period);
    calls += operations;
    return { operations, wallNs: operations * callNs + stalls * stallNs };
  }
  return new SideLaunch(role, { slice });
}

async function measure(base, head, durations) {
  const sides = [launchOf('base', base), launchOf('head', head)];
  await measurePair(sides, { mostWarmUpNs: 300e6, ...durations }, async () => false);
  return sides.map(({ samples }) => samples.measured);
}

const SHORT = { leastWarmUpNs: 20e6, measureNs: 20e6 };
const USUAL = { leastWarmUpNs: 45e6, measureNs: 60e6 };

const STALLS = [SHORT, USUAL].flatMap((durations) =>
  [10, 1000, 5000].flatMap((callNs) =>
    [600, 1000, 1300, 2000].flatMap((period) =>
      [10e6, 30e6, 80e6].map((stallNs) => ({ durations, head: { callNs, period, stallNs } })),
    ),
  ),
);

test('a stall that the warm-up met is measured, whichever slices it fell into', async () => {
  for (const { durations, head } of STALLS) {
    const [, slices] = await measure({ callNs: head.callNs }, head, durations);
    const share = costPerOperation(slices) / (head.callNs + head.stallNs / head.period);
    expect.soft(share, JSON.stringify({ durations, head })).toSatisfy((value) => value > 0.5 && value < 2);
  }
});

test('quick calls between stalls make no slice last for seconds', async () => {
  for (const { durations, head } of STALLS) {
    const sides = await measure(head, head, durations);
    expect.soft(Math.max(...sides.map(totalCost)), JSON.stringify({ durations, head })).toBeLessThan(4e9);
  }
});

test.each([1000, 5e6, 100e6])('even calls of %d ns are measured for as long as was asked, or once', async (callNs) => {
  const sides = await measure({ callNs }, { callNs }, USUAL);
  expect(sides.map(totalCost)).toEqual([Math.max(60e6, callNs), Math.max(60e6, callNs)]);
});
