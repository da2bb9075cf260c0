import type { Interval } from './summary.js';

export interface Rule {
  confidence: number;
  changeBound: number;
  sameBound: number;
}

export const STANDARD_RULE: Rule = { confidence: 0.95, changeBound: 0.01, sameBound: 0.03 };
export const PRECISE_RULE: Rule = { confidence: 0.95, changeBound: 0.005, sameBound: 0.015 };

export type Judgement = 'better' | 'worse' | 'same' | 'inconclusive';

/** Judges an interval of head less base, where less is better. A change wins where it is also small. */
export function judgeDifference([low, high]: Interval, changeBound: number, sameBound: number): Judgement {
  if (low > changeBound) return 'worse';
  if (high < -changeBound) return 'better';
  return low >= -sameBound && high <= sameBound ? 'same' : 'inconclusive';
}

/** Judges an interval of log ratios. On that scale, swapping the sides mirrors the verdict exactly. */
export function judgeLogRatio(interval: Interval, { changeBound, sameBound }: Rule): Judgement {
  return judgeDifference(interval, Math.log1p(changeBound), Math.log1p(sameBound));
}
