import { type Failure, passesGate, type Report, resultsOf } from '@perfbot/contracts';
import type { Conclusion } from '@perfbot/forge';

/** Red is for a head that is broken, and for all that `fail-on` stops: the forge lets a neutral check pass. */
export function concludeReport(report: Report, { failsOnWorse }: { failsOnWorse: boolean }): Conclusion {
  const heads = new Set(report.comparisons.map(({ head }) => head.commit));
  const failures = [
    ...report.failures,
    ...resultsOf(report)
      .filter(({ verdict }) => verdict === 'failed')
      .map(({ failure }) => failure),
  ];
  const isOfHead = (failure: Failure | null): boolean =>
    !failure || heads.size === 0 || failure.sides.length === 0 || failure.sides.some(({ commit }) => heads.has(commit));
  if (passesGate(report)) return 'success';
  return failsOnWorse || failures.some(isOfHead) ? 'failure' : 'neutral';
}

/** Whether something changed or failed, which a run that nobody asked for may say in a comment. */
export function isNoteworthy(report: Report): boolean {
  return (
    report.failures.length > 0 ||
    resultsOf(report).some(
      ({ verdict, outputsDiffer }) => outputsDiffer || !['same', 'inconclusive'].includes(verdict),
    ) ||
    report.comparisons.some(({ logs }) => logs.some(({ added, removed }) => added + removed > 0))
  );
}
