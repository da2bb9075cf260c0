import { fewestRankedValues, signedRankEstimate } from './signed-rank.js';
import { studentEstimate } from './student.js';
import type { Estimate } from './summary.js';

const LOOKS = 5;
const GROWTH = 1.7;
/** However slow a benchmark is, it gets this many pairs. */
const FEWEST_PAIRS = 4;

export interface Look {
  /** The chance that this look's interval misses. */
  errorRate: number;
  isLast: boolean;
}

/** The counts of pairs at which a benchmark is judged. They share its error rate equally. */
export function plannedCounts(errorRate: number): number[] {
  const first = fewestRankedValues(errorRate / LOOKS);
  return Array.from({ length: LOOKS }, (_, index) => Math.round(first * GROWTH ** index));
}

/** The look that is due after this many pairs, if any. One forced by the clock takes all that is left to spend. */
export function dueLook(pairs: number, errorRate: number, isOutOfTime: boolean, mustStop = false): Look | null {
  const counts = plannedCounts(errorRate);
  const ahead = counts.filter((count) => count >= pairs).length;
  if (mustStop || (isOutOfTime && pairs >= FEWEST_PAIRS))
    return { errorRate: (errorRate * ahead) / LOOKS, isLast: true };
  return counts.includes(pairs) ? { errorRate: errorRate / LOOKS, isLast: ahead === 1 } : null;
}

export function estimate(values: number[], errorRate: number): Estimate {
  const canRank = values.length >= fewestRankedValues(errorRate);
  return canRank ? signedRankEstimate(values, errorRate) : studentEstimate(values, errorRate);
}
