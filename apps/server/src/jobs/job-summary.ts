import type { Report } from '@perfbot/contracts';
import { headline, leadingVerdict, visibleLine, visibleSentence } from '@perfbot/report/wording';
import type { Job, JobSummary } from '../store/index.js';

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
