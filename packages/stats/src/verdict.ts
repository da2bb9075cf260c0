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

/**
 * The bound for a change allows for what differs between two builds of the same code, in every launch. For a function
 * that is far less than the bound, so its report pays for its many rows at half of it. That halves the pairs that 2% needs.
 */
export const withHalfBound = (rule: Rule): Rule => ({ ...rule, changeBound: rule.changeBound / 2 });

/** The part of an interval of `same` that holds the truth about 19 times in 20. */
const LIKELY_PART = 0.7;

/**
 * Whether a log ratio that is `same` may well be a change midway between the two bounds, which more pairs could show.
 * Stopping there would call most changes of 2% `same`.
 */
export function leansToChange(value: number, [low, high]: Interval, { changeBound, sameBound }: Rule): boolean {
  return Math.abs(value) + (LIKELY_PART * (high - low)) / 2 > Math.log1p((changeBound + sameBound) / 2);
}
