import { type Failure, passesGate, type Report, resultsOf } from '@perfbot/contracts';
import type { Conclusion } from '@perfbot/forge';
import { headline, leadingVerdict, visibleLine, visibleSentence } from '@perfbot/report/wording';
import type { Job, JobSummary } from '../store/index.js';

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

/** A snippet has no check run. Nor have bisections and backfills, which would put them on commits long past. */
export function hasCheck({ suite, origin }: Job): boolean {
  return suite !== null && origin !== 'bisect' && origin !== 'backfill';
}

const MAX_HEADLINE_LENGTH = 300;

export function summaryOfReport(report: Report): JobSummary {
  const step = report.failures[0]?.step ?? null;
  return {
    headline: headline(report, { name: visibleLine, sentence: visibleSentence }).slice(0, MAX_HEADLINE_LENGTH),
    verdict: leadingVerdict(report),
    reason: null,
    stoppedAt: step === 'load' ? 'compile' : step,
  };
}

/** For a job that ends with no report. `reason` is Markdown. */
export function summaryOfStop({ progress }: Job, reason: string): JobSummary {
  return { headline: null, verdict: null, reason, stoppedAt: progress?.step ?? null };
}
