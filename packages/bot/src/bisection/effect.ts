import type { Report, Result } from '@perfbot/contracts';

/** What one comparison says of one series. */
export interface Effect {
  verdict: 'changed' | 'same' | 'unclear';
  /** The log of head over base, so that the effects of neighbouring ranges add up. */
  amount: number;
  /** How far off it may be. It is less than the amount only where the verdict is a change. */
  error: number;
}

/** Stands in for zero, which has no logarithm. */
const NEARLY_NOTHING = 1e-9;

export function amountBetween(before: number, after: number): number {
  if (before < 0 || after < 0) return (after - before) / Math.max(Math.abs(before), Math.abs(after));
  return Math.log(Math.max(after, NEARLY_NOTHING) / Math.max(before, NEARLY_NOTHING));
}

/** Null unless both sides ran the same benchmark. */
export function effectOf(report: Report, result: Result): Effect | null {
  const { base, head, ratio, interval, verdict } = result;
  if (base === null || head === null || verdict === 'failed' || ranOwnCode(report, result)) return null;
  const isChange = verdict === 'better' || verdict === 'worse';
  const amount = ratio ? Math.log(ratio) : amountBetween(base, head);
  const [below = 0, above = 0] = ratio ? (interval ?? []).map((end) => Math.abs(amountBetween(ratio, end))) : [];
  if (isChange) return { verdict: 'changed', amount, error: amount > 0 ? below : above };
  return { verdict: verdict === 'same' ? 'same' : 'unclear', amount, error: Math.max(below, above, Math.abs(amount)) };
}

/** Where the base kept its own copy of a benchmark's file, or of one that any benchmark may load. */
function ranOwnCode({ suite, comparisons }: Report, { name }: Result): boolean {
  const hasRows = (prefix: string): boolean =>
    comparisons.some(({ results }) => results.some((result) => result.name.startsWith(prefix)));
  return (suite?.unsharedFiles ?? []).some((path) => name.startsWith(`${path} > `) || !hasRows(`${path} > `));
}

/** The least change of a series that counts, as an amount. */
export function leastAmount(threshold: number, metricThreshold: number | null): number {
  return Math.log(1 + Math.max(threshold, metricThreshold ?? 0));
}
