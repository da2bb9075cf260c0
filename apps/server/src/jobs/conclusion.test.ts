import { expect, test } from 'vitest';
import { concludeReport, isNoteworthy } from './conclusion.js';

const [base, head] = [{ commit: 'base' }, { commit: 'head' }];
const reportOf = (verdicts, failures = [], logs = []) => ({
  comparisons: [{ base, head, logs, results: verdicts.map((verdict) => ({ verdict, failure: null })) }],
  failures: failures.map((sides) => ({ sides })),
});

test.each([
  ['no change', reportOf(['same', 'inconclusive']), 'success', 'success', false],
  ['a gain', reportOf(['better', 'same']), 'success', 'success', true],
  ['a changed log', reportOf(['same'], [], [{ added: 1, removed: 0 }]), 'success', 'success', true],
  ['a regression', reportOf(['better', 'worse']), 'neutral', 'failure', true],
  ['a failed benchmark', reportOf(['failed']), 'failure', 'failure', true],
  ['a broken head', reportOf([], [[base, head]]), 'failure', 'failure', true],
  ['a fault of neither side', reportOf([], [[]]), 'failure', 'failure', true],
  ['a broken base', reportOf([], [[base]]), 'neutral', 'failure', true],
  ['a benchmark that one side skips', reportOf(['same', 'skipped']), 'neutral', 'failure', true],
  ['a new benchmark', reportOf(['same', 'added']), 'success', 'success', true],
])('%s', (_what, report, lenient, strict, news) => {
  const conclusions = [false, true].map((failsOnWorse) => concludeReport(report, { failsOnWorse }));
  expect([...conclusions, isNoteworthy(report)]).toEqual([lenient, strict, news]);
});

test('other outputs at the same speed are news', () => {
  const results = [{ verdict: 'same', outputsDiffer: true }];
  expect(isNoteworthy({ failures: [], comparisons: [{ results, logs: [] }] })).toBe(true);
});
