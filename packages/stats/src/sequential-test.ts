import { fewestRankedValues, signedRankEstimate } from './signed-rank.js';
import { studentEstimate } from './student.js';
import { type Estimate, type Interval, sum } from './summary.js';
import type { Judgement } from './verdict.js';

const LATER_LOOKS = 7;
/** Even in a report of one benchmark, the first look waits for five pairs. */
const FIRST_ERROR_RATE = 0.002;
const GROWTH = 1.5;
/** The counts of pairs at which a benchmark may be called `same`, besides those at which it may be called a change. */
const SAME_COUNTS = [4, 5, 7, 9, 12, 16, 21, 27, 35, 45, 59, 77, 100];
/**
 * A false `same` doesn't get likelier with the size of the report, so its looks don't pay for that. They overlap so much
 * that at this rate each, the interval at the stop still holds 95 times in 100: see the simulation.
 */
const SAME_ERROR_RATE = 1 / 64;
/** However slow a benchmark is, it gets this many pairs. */
export const FEWEST_PAIRS = 4;

export interface Look {
  /** The chance that the interval behind a change misses. It is 0 where this look can only say `same`. */
  errorRate: number;
  isLast: boolean;
}

/**
 * The counts of pairs at which a benchmark may be called a change. The first is too early for ranks, and a t interval
 * is fooled by differences that agree by chance. Launches of the same code do that most when they fall evenly into two
 * humps: a pair then shows a given difference once in four times. So it waits until even those would be rare enough.
 */
export function plannedCounts(errorRate: number): number[] {
  const first = Math.ceil(Math.log(2 / firstShareOf(errorRate)) / Math.log(4));
  return Array.from({ length: 1 + LATER_LOOKS }, (_, index) => Math.round(first * GROWTH ** index));
}

/** Most changes are plain at the first look, and a larger share brings that sooner. */
const firstShareOf = (errorRate: number): number => Math.min(errorRate / 4, FIRST_ERROR_RATE);

/** The look that is due after this many pairs, if any. One forced by the clock takes all that is left to spend. */
export function dueLook(pairs: number, errorRate: number, isOutOfTime: boolean, mustStop = false): Look | null {
  const counts = plannedCounts(errorRate);
  const first = firstShareOf(errorRate);
  const shares = counts.map((_, index) => (index === 0 ? first : (errorRate - first) / LATER_LOOKS));
  const ahead = shares.slice(counts.filter((count) => count < pairs).length);
  if (mustStop || (isOutOfTime && pairs >= FEWEST_PAIRS)) return { errorRate: sum(ahead), isLast: true };
  if (counts.includes(pairs)) return { errorRate: ahead[0] ?? 0, isLast: ahead.length === 1 };
  return SAME_COUNTS.includes(pairs) ? { errorRate: 0, isLast: false } : null;
}

export function estimate(values: number[], errorRate: number): Estimate {
  const canRank = values.length >= fewestRankedValues(errorRate);
  return canRank ? signedRankEstimate(values, errorRate) : studentEstimate(values, errorRate);
}

type Judge = (interval: Interval) => Judgement;

/**
 * The verdict of one look, with the interval that it follows from. A change needs the wide interval of the look's share
 * of the report's error rate. With `judgeWide`, that one need only satisfy it, where the row's own satisfies `judge`.
 */
export function conclude(
  values: number[],
  errorRate: number,
  judge: Judge,
  judgeWide = judge,
): Estimate & { verdict: Judgement } {
  const own = estimate(values, Math.max(errorRate, SAME_ERROR_RATE));
  const ownVerdict = judge(own.interval);
  if (ownVerdict === 'same') return { ...own, verdict: 'same' };
  if (errorRate === 0) return { ...own, verdict: 'inconclusive' };
  const wide = errorRate < SAME_ERROR_RATE ? estimate(values, errorRate) : own;
  const verdict = judge(wide.interval);
  const ownDecides = verdict === 'inconclusive' && ownVerdict !== verdict && judgeWide(wide.interval) === ownVerdict;
  return ownDecides ? { ...own, verdict: ownVerdict } : { ...wide, verdict };
}

/** The count of pairs at which the next look is due, whatever the clock says. */
export function nextLookAt(pairs: number, errorRate: number): number {
  return Math.min(...[...plannedCounts(errorRate), ...SAME_COUNTS].filter((count) => count > pairs));
}
