import { effectOf, leastAmount, type Search } from '@perfbot/bot';
import { type Report, resultsOf } from '@perfbot/contracts';
import type { Plan } from './plan.js';

/**
 * What to bisect. After a push that is whatever its comparison has called worse, and the search begins by measuring
 * those again. Null where there is nothing.
 */
export function searchOf({ range }: Plan, report: Report | null): Search | null {
  if (!range) return null;
  if (!report) return { ...range, candidates: null };
  const candidates = resultsOf(report)
    .filter(
      (row) =>
        row.verdict === 'worse' &&
        Math.abs(effectOf(report, row)?.amount ?? Number.NaN) >= leastAmount(range.threshold, row.threshold),
    )
    .map(({ name, metric }) => ({ benchmark: name, metric }));
  return candidates.length > 0 ? { ...range, candidates } : null;
}
