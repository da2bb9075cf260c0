// Runs whole reports through the real looks and shares, on simulated launches, and counts those with a false change.
import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { errorRateOfTrial } from '../method.js';
import { comparePairs } from './take-pairs.js';

const REPORTS = 500;
let state = 20_261;
function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const noise = () => 1 + 0.004 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

const timed = (make) => async () => ({ pair: await make(), seconds: 1 });

/** Time and allocation each lie right on the bound at which the report's error rate holds, where a false change is likeliest. */
async function nextPair() {
  return Object.entries({ base: 1, head: 1.01 }).map(([role, factor]) => ({
    role,
    measured: [
      {
        operations: 1,
        costNs: 1e6 * Math.sqrt(factor) * noise(),
        counts: { operations: 1, allocated: 1e9 * factor * noise() },
      },
    ],
    empty: [{ operations: 1, costNs: 0 }],
  }));
}

async function shareWithFalseChange(suites, benchmarks, errorRate) {
  let wrong = 0;
  for (let report = 0; report < REPORTS; report++) {
    const rows = [];
    for (let count = 0; count < suites * benchmarks; count++)
      rows.push(
        ...(await comparePairs('a', timed(nextPair), { rule: STANDARD_RULE, errorRate, budgetSeconds: 1e6 })).results,
      );
    if (rows.some(({ verdict }) => verdict === 'worse' || verdict === 'better')) wrong++;
  }
  return wrong / REPORTS;
}

// On the bound only the upper tail can err, which is half of the 5%.
const MOST = 0.025;

test.each([
  [1, 1],
  [4, 1],
  [3, 4],
])('a report of %i suites with %i benchmarks of two metrics keeps its error rate', async (suites, benchmarks) => {
  const errorRate = errorRateOfTrial(STANDARD_RULE, suites, benchmarks);
  expect(await shareWithFalseChange(suites, benchmarks, errorRate)).toBeLessThanOrEqual(MOST);
});

test('the simulation catches suites that each take the whole error rate', async () => {
  expect(await shareWithFalseChange(4, 1, errorRateOfTrial(STANDARD_RULE, 1, 1))).toBeGreaterThan(MOST);
});

test('the time leaves half of the share to the counts, and so waits for one more pair', async () => {
  const pairsToVerdict = async (counts) => {
    const pair = async () =>
      Object.entries({ base: 1e6, head: 2e6 }).map(([role, ns]) => ({
        role,
        measured: [{ operations: 1, costNs: ns * noise(), counts }],
        empty: [{ operations: 1, costNs: 0 }],
      }));
    return (await comparePairs('a', timed(pair), { rule: STANDARD_RULE, errorRate: 0.01, budgetSeconds: 1e6 })).pairs
      .length;
  };
  expect([await pairsToVerdict(undefined), await pairsToVerdict({ operations: 1, allocated: 8 })]).toEqual([5, 6]);
});

test('an allocation with two humps is not called a change just because the time is soon the same', async () => {
  const pair = async () =>
    ['base', 'head'].map((role) => ({
      role,
      measured: [{ operations: 1, costNs: 1e6, counts: { operations: 1, allocated: random() < 0.5 ? 24 : 48 } }],
      empty: [{ operations: 1, costNs: 0 }],
    }));
  let wrong = 0;
  for (let run = 0; run < 2000; run++) {
    const { results } = await comparePairs('a', timed(pair), {
      rule: STANDARD_RULE,
      errorRate: 0.001,
      budgetSeconds: 1e6,
    });
    if (/worse|better/.test(results[1].verdict)) wrong++;
  }
  // Four pairs alone would agree on a difference 16 times.
  expect(wrong).toBeLessThan(4);
});
