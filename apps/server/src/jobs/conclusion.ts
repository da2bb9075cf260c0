import type { Conclusion } from '@perfbot/github';
import { type Failure, hasFailed, type Report, resultsOf } from '@perfbot/results';

/** Red is for a head that is broken, and for a regression where the suite asks for it. */
export function concludeReport(report: Report, { failsOnWorse }: { failsOnWorse: boolean }): Conclusion {
  const results = resultsOf(report);
  const heads = new Set(report.comparisons.map(({ head }) => head.commit));
  const failures = [
    ...report.failures,
    ...results.filter(({ verdict }) => verdict === 'failed').map(({ failure }) => failure),
  ];
  // A change that mends the base must be able to go in.
  const isOfHead = (failure: Failure | null): boolean =>
    !failure || heads.size === 0 || failure.sides.length === 0 || failure.sides.some(({ commit }) => heads.has(commit));
  const isWorse = results.some(({ verdict }) => verdict === 'worse');
  if (failures.some(isOfHead) || (isWorse && failsOnWorse)) return 'failure';
  return isWorse || hasFailed(report) ? 'neutral' : 'success';
}

/** Whether something changed or failed, which a run that nobody asked for may say in a comment. */
export function isNews(report: Report): boolean {
  return (
    report.failures.length > 0 ||
    resultsOf(report).some(({ verdict }) => verdict !== 'same' && verdict !== 'inconclusive') ||
    report.comparisons.some(({ logs }) => logs.some(({ added, removed }) => added + removed > 0))
  );
}
