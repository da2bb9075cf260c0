import { FEWEST_PAIRS } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { sampleWarnings } from './sample-warnings.js';

const ROUNDS = 30;

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/**
 * In how many of 100 comparisons a warning holds the words. `launch` gives one launch's time in each round. The machine's
 * speed halves and doubles now and then, and every slice has an error of its own.
 */
function timesIn100(words, launch, pairs = 20) {
  const random = seeded(7919);
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  let isMachineSlow = false;
  const pair = () => {
    const machine = Array.from({ length: ROUNDS }, () => {
      if (random() < 0.02) isMachineSlow = !isMachineSlow;
      return isMachineSlow ? 2 : 1;
    });
    return ['base', 'head'].map((role) => {
      const timeIn = launch({ role, random, normal });
      const costs = machine.map((factor, round) => factor * timeIn(round) * Math.exp(0.04 * normal()));
      return { role, measured: costs.map((costNs) => ({ operations: 1, costNs })) };
    });
  };
  const comparisons = Array.from({ length: 100 }, () => sampleWarnings(Array.from({ length: pairs }, pair)));
  return comparisons.filter((warnings) => warnings.some((warning) => warning.includes(words))).length;
}

const always = (time) => () => time;

test.each([
  ['a steady benchmark', () => always(1), 7],
  ['a steady benchmark that stops soonest', () => always(1), FEWEST_PAIRS],
  ['a real change', ({ role }) => always(role === 'head' ? 1.5 : 1), 8],
  ['launches that scatter widely around one speed', ({ normal }) => always(Math.exp(0.05 * normal())), 40],
  [
    'a rare stall',
    ({ random }) =>
      (_) =>
        random() < 0.04 ? 4 : 1,
    20,
  ],
])('%s on an unsteady machine gets no warning', (_, launch, pairs) => {
  expect(timesIn100('', launch, pairs)).toBeLessThanOrEqual(2);
});

test.each([
  ['launches at two speeds', ({ random }) => always(random() < 0.4 ? 1.3 : 1)],
  ['two speeds on one side only', ({ role, random }) => always(role === 'head' && random() < 0.5 ? 1.3 : 1)],
  [
    'calls at two speeds',
    ({ random }) =>
      (_) =>
        random() < 0.3 ? 2 : 1,
  ],
])('%s are called two-humped', (_, launch) => {
  expect(timesIn100('two humps', launch)).toBeGreaterThanOrEqual(90);
});

test('a leak on one side is called slowing', () => {
  const leak = ({ role }) => (role === 'head' ? (round) => 1 + round / 10 : always(1));
  expect(timesIn100('gets slower as it runs', leak, 8)).toBeGreaterThanOrEqual(90);
});

test.each([
  ['gets slower as it runs', (round) => 1 + round / 10],
  ['still getting faster', (round) => 4 - round / 10],
])('a row that is `same` at its first look can still say "%s"', (words, timeIn) => {
  expect(timesIn100(words, () => timeIn, FEWEST_PAIRS)).toBeGreaterThanOrEqual(50);
});

test('a benchmark that gains speed through every launch is called still warming up', () => {
  expect(timesIn100('still getting faster', () => (round) => 4 - round / 10, 8)).toBeGreaterThanOrEqual(90);
});
