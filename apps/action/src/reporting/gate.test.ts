import { afterEach, expect, test, vi } from 'vitest';
import { reportOf, timed } from '../../../../packages/report/samples/reports.js';
import { applyGate } from './gate.js';

const part = (verdict) => ({ suites: [{ report: reportOf([timed('a', 10, 1, verdict)]), steps: [] }] });

function fails(parts, { failOn = 'worse', failsOnWorse = false, leftOut = [] } = {}) {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const plan = { cause: { kind: 'pull' }, jobs: [{ target: [], suites: [{ failsOnWorse }] }], leftOut };
  process.exitCode = 0;
  applyGate(plan, [{ target: [], shards: 2, parts }], { 'fail-on': failOn });
  return process.exitCode === 1;
}

afterEach(() => {
  process.exitCode = 0;
  vi.restoreAllMocks();
});

test("the gate stops what is worse, by the input or by the suite's own setting", () => {
  const worse = [part('same'), part('worse')];
  expect(fails([part('same'), part('better')])).toBe(false);
  expect([fails(worse), fails(worse, { failOn: null }), fails(worse, { failOn: null, failsOnWorse: true })]).toEqual([
    true,
    false,
    true,
  ]);
});

test('it stops a lost shard, a lost job and a refused suite, which could each hide a regression', () => {
  expect([
    fails([part('same')]),
    fails([]),
    fails([part('same'), part('same')], { leftOut: [{ failsOnWorse: false }] }),
  ]).toEqual([true, true, true]);
});

test("a refused suite's own setting holds", () => {
  const failsFor = (failsOnWorse) => fails([part('same'), part('same')], { failOn: null, leftOut: [{ failsOnWorse }] });
  expect([true, false].map(failsFor)).toEqual([true, false]);
});
