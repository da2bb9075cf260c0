// Runs the whole sequential rule on simulated launches, and counts how often it is wrong.
import { describe, expect, test } from 'vitest';
import { conclude, dueLook } from './sequential-test.js';
import { judgeLogRatio, leansToChange, STANDARD_RULE, withHalfBound } from './verdict.js';

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const normal = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

/** The error of one launch, on the log scale. */
const LAUNCHES = {
  quiet: (random) => 0.005 * normal(random),
  loud: (random) => 0.03 * normal(random),
  spiked: (random) => 0.007 * normal(random) + (random() < 0.1 ? 0.1 + 0.4 * random() : 0),
  'two-humped': (random) => 0.005 * normal(random) + (random() < 0.35 ? 0.06 : 0),
};

const FOR_FUNCTIONS = withHalfBound(STANDARD_RULE);

function simulate({
  random,
  launch,
  truth,
  errorRate = 0.05,
  affordable = Infinity,
  lookAt = dueLook,
  wideRule = FOR_FUNCTIONS,
}) {
  const pairs = [];
  for (;;) {
    pairs.push(truth + launch(random) - launch(random));
    const look = lookAt(pairs.length, errorRate, pairs.length >= affordable);
    if (!look) continue;
    const { value, interval, verdict } = conclude(
      pairs,
      look.errorRate,
      (ends) => judgeLogRatio(ends, STANDARD_RULE),
      (ends) => judgeLogRatio(ends, wideRule),
    );
    const isOpen = verdict === 'inconclusive' || (verdict === 'same' && leansToChange(value, interval, STANDARD_RULE));
    if (!isOpen || look.isLast) {
      return { verdict, pairs: pairs.length, covers: interval[0] <= truth && truth <= interval[1] };
    }
  }
}

function share(runs, options, holds) {
  const random = seeded(20_261);
  return Array.from({ length: runs }, () => simulate({ random, ...options })).filter(holds).length / runs;
}

const isChange = ({ verdict }) => verdict === 'better' || verdict === 'worse';

describe.each(Object.entries(LAUNCHES))('with %s launches', (_, launch) => {
  test.each([0, 0.01, 0.02, 0.03, -0.05])(
    'the interval at the stop holds a true change of %f 95 times in 100',
    (truth) => {
      expect(share(600, { launch, truth }, (run) => run.covers)).toBeGreaterThanOrEqual(0.95);
    },
  );

  test('it still does when the clock stops a run between looks', () => {
    expect(share(1500, { launch, truth: 0.02, affordable: 19 }, (run) => run.covers)).toBeGreaterThanOrEqual(0.95);
  });

  test('unchanged code is called a change less than once in 100', () => {
    expect(share(600, { launch, truth: 0 }, isChange)).toBeLessThan(0.01);
  });

  test('a change of 10% is found', () => {
    expect(share(300, { launch, truth: 0.1 }, (run) => run.verdict === 'worse')).toBeGreaterThan(0.99);
  });
});

test('a slow benchmark that affords five pairs gets a t interval that holds', () => {
  const covered = share(20_000, { launch: LAUNCHES.loud, truth: 0.02, affordable: 5 }, (run) => run.covers);
  expect(covered).toBeCloseTo(0.95, 2);
});

test.each([
  ['commands, each 1% slower', 1.01, STANDARD_RULE],
  ['functions, each 0.5% slower', 1.005, FOR_FUNCTIONS],
])('in a report of 20 %s, none is called a change 95 times in 100', (_, ratio, wideRule) => {
  const options = { launch: LAUNCHES.quiet, truth: Math.log(ratio), errorRate: 0.05 / 20, wideRule };
  expect((1 - share(4000, options, isChange)) ** 20).toBeGreaterThanOrEqual(0.95);
});

test('among twelve functions whose pairs err by 1.8%, 2% is found 3 times in 4, and 0% less than once in 500', () => {
  const options = { launch: (random) => 0.0127 * normal(random), errorRate: 0.05 / 12, affordable: 60 };
  expect(share(400, { ...options, truth: 0.02 }, isChange)).toBeGreaterThan(0.75);
  expect(share(3000, { ...options, truth: 0 }, isChange)).toBeLessThan(1 / 500);
});

test('the simulation catches a rule that looks after every pair without paying for it', () => {
  const peek = (pairs, errorRate) => (pairs < 3 ? null : { errorRate, isLast: pairs === 40 });
  const covered = share(600, { launch: LAUNCHES.loud, truth: 0.01, lookAt: peek }, (run) => run.covers);
  expect(covered).toBeLessThan(0.9);
});

test('launches that fall evenly into two far humps fool the first look less than once in 300', () => {
  const launch = (random) => 0.002 * normal(random) + (random() < 0.5 ? 0.2 : 0);
  expect(share(6000, { launch, truth: 0, affordable: 6 }, (run) => isChange(run) && run.pairs === 5)).toBeLessThan(
    1 / 300,
  );
});

test('a plain case takes five pairs at most, and a change of 2% is pursued until it is found', () => {
  const launch = LAUNCHES.quiet;
  for (const truth of [0, 1]) expect(share(300, { launch, truth }, (run) => run.pairs <= 5)).toBeGreaterThan(0.8);
  expect(share(300, { launch, truth: 0.02, errorRate: 0.004 }, isChange)).toBeGreaterThan(0.9);
});
