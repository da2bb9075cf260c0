import type { Comparison, Report, Result, Verdict } from '@perfbot/contracts';
import { groupBy } from '@perfbot/stats';
import { isChange, toneOf } from './verdict-words.js';

export interface Row {
  result: Result;
  comparison: Comparison;
  /** The comparison's place in the report. */
  position: number;
}

const RANKS: Record<Verdict, number> = {
  worse: 0,
  better: 0,
  failed: 1,
  skipped: 2,
  inconclusive: 2,
  added: 3,
  removed: 4,
  same: 5,
};

const hasSize = (verdict: Verdict): boolean => isChange(verdict) || verdict === 'inconclusive';

/** Twice as slow is as large as twice as fast. A change from or to nothing is the largest of all. */
function sizeOf({ verdict, ratio }: Result): number {
  if (ratio === null || ratio <= 0) return isChange(verdict) ? Number.MAX_VALUE : 0;
  return hasSize(verdict) ? Math.abs(Math.log(ratio)) : 0;
}

/** Sizes do not compare across metrics: a first rare collection must not outrank a time that has doubled. */
function metricRank({ verdict, metric }: Result): number {
  if (!hasSize(verdict) || metric === 'time') return 0;
  return metric.startsWith('gen') ? 2 : 1;
}

function byImportance(a: Result, b: Result): number {
  const rankOf = (result: Result): number => Math.min(RANKS[result.verdict], RANKS[toneOf(result)]);
  return rankOf(a) - rankOf(b) || metricRank(a) - metricRank(b) || sizeOf(b) - sizeOf(a);
}

/** Every row, the most important first. Rows that tie keep the report's order. */
export function rankRows(report: Report): Row[] {
  return report.comparisons
    .flatMap((comparison, position) => comparison.results.map((result) => ({ result, comparison, position })))
    .sort((a, b) => byImportance(a.result, b.result));
}

/** Brings the commits of each benchmark and metric together, in order, at the place of its most important row. */
export function groupRows(ranked: Row[]): Row[][] {
  const groups = groupBy(ranked, ({ result }) => `${result.metric}\0${result.unit}\0${result.name}`);
  return [...groups.values()].map((group) => group.sort((a, b) => a.position - b.position));
}

export function isAlone({ comparisons }: Report): boolean {
  return comparisons.length > 0 && comparisons.every(({ base }) => base === null);
}

export function isAgainstItself({ comparisons }: Report): boolean {
  return comparisons.length > 0 && comparisons.every(({ base, head }) => base?.commit === head.commit);
}

/** Measured once, and compared exactly. */
export function isExact({ threshold, baseError, headError, interval }: Result): boolean {
  return threshold !== null && baseError === null && headError === null && interval?.[0] === interval?.[1];
}

/** Benchmarks that only one side has are listed apart from those that were compared. */
export function setApart(groups: Row[][]): { compared: Row[][]; oneSided: Row[][] } {
  const isOneSided = (group: Row[]): boolean =>
    group.every(({ result, comparison }) => comparison.base !== null && ['added', 'removed'].includes(result.verdict));
  return { compared: groups.filter((group) => !isOneSided(group)), oneSided: groups.filter(isOneSided) };
}
