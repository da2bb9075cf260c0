// Simulated builds, whose layouts shift their times.
import { StepError } from '@perfbot/contracts';
import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { compareOverLayouts } from './layouts.js';

let state = 7;
function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

/** One layout in three is slower by `shift`. */
async function compare(change, shift, { hasLayouts = true, fails = false, luck = 0.004 } = {}) {
  let links = 0;
  const link = (ns) => ({ ns: ns * (random() < 1 / 3 ? 1 + shift : 1) });
  const sides = [1e6, 1e6 * change].map((ns) => {
    async function relink() {
      if (fails) throw new StepError('No linker.');
      links++;
      return link(ns);
    }
    return { sandbox: { forStep() {}, log() {} }, program: { ...link(ns), ...(hasLayouts && { relink }) } };
  });
  const launchPair = async (_, prepare) => ({
    seconds: 1,
    pair: ((await prepare?.(sides)) ?? sides).map(({ program: { ns } }, index) => ({
      role: index === 0 ? 'base' : 'head',
      measured: [{ operations: 1, costNs: ns * (1 + luck * random()) }],
      empty: [{ operations: 1, costNs: 0 }],
      warnings: [],
    })),
  });
  const method = { rule: STANDARD_RULE, errorRate: 0.05, budgetSeconds: 1e6 };
  return { ...(await compareOverLayouts('a', sides, launchPair, method)).results[0], links };
}

async function shareCalled(verdicts, ...args) {
  let count = 0;
  for (let run = 0; run < 200; run++) if (verdicts.includes((await compare(...args)).verdict)) count++;
  return count / 200;
}

test('a layout is not taken for a change, as it is where each side has only one', async () => {
  expect(await shareCalled(['worse', 'better'], 1, 0.08)).toBeLessThanOrEqual(0.01);
  expect(await shareCalled(['worse', 'better'], 1, 0.08, { hasLayouts: false })).toBeGreaterThan(0.3);
});

test('a change is still found among the layouts', async () => {
  expect(await shareCalled(['worse'], 1.08, 0.03)).toBeGreaterThan(0.95);
});

test('a change that is smaller than the luck of a launch gets the many pairs that it needs', async () => {
  expect(await shareCalled(['worse'], 1.04, 0, { luck: 0.14 })).toBeGreaterThan(0.85);
});

test('a benchmark that is the same as built is not linked again', async () => {
  expect(await compare(1, 0)).toMatchObject({ verdict: 'same', links: 0, pairs: 4 });
});

test('where linking fails, only a change that no layout could make is called one', async () => {
  const doubt = { verdict: 'inconclusive', warnings: [expect.stringContaining('could not be linked again')] };
  expect(await compare(1.06, 0, { fails: true })).toMatchObject(doubt);
  expect(await compare(1.2, 0, { fails: true })).toMatchObject({ verdict: 'worse' });
});
