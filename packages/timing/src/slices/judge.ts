import type { Result, Role } from '@perfbot/contracts';
import {
  conclude,
  estimate,
  type Interval,
  type Judgement,
  judgeDifference,
  judgeLogRatio,
  leansToChange,
  median,
  overheadFor,
  type Rule,
  withHalfBound,
} from '@perfbot/stats';
import { sampleWarnings } from './sample-warnings.js';
import type { LaunchSamples, Pair } from './side-launch.js';
import { costPerOperation } from './slice.js';

/** Less than about one cycle, or than the wobble of the call itself, can't be told from nothing. */
function resolutionNs(pairs: Pair[]): number {
  const operationsPerCall = pairs[0]?.[0]?.measured[0]?.operationsPerCall ?? 1;
  const overheads = pairs.map((pair) => Math.min(...pair.map((samples) => overheadOf(samples, pair))));
  return Math.max(0.25 / operationsPerCall, 0.15 * median(overheads));
}

const EMPTY =
  'It is no slower than an empty benchmark, so its work may have been optimised away. Return the result, and vary the input.';
const ONE_EMPTY =
  'On one side it is no slower than an empty benchmark, so there is no ratio. Check that its work still happens there.';

export function emptyResult(name: string, verdict: Result['verdict']): Result {
  const figures = { base: null, head: null, ratio: null, interval: null, smallestChange: null, difference: null };
  return {
    name,
    metric: 'time',
    unit: 'ns',
    direction: 'smaller',
    threshold: null,
    ...figures,
    verdict,
    outputsDiffer: false,
    baseError: null,
    headError: null,
    pairs: 0,
    warnings: [],
    failure: null,
  };
}

function overheadOf(samples: LaunchSamples, pair: Pair): number {
  return overheadFor(
    samples.empty,
    pair.flatMap(({ empty }) => empty),
  );
}

/** Each launch's time for one operation, less the harness's own. */
function netTimes(pairs: Pair[], role: Role): number[] {
  return pairs.flatMap((pair) =>
    pair
      .filter((samples) => samples.role === role)
      .map((samples) => costPerOperation(samples.measured) - overheadOf(samples, pair)),
  );
}

export function errorOf(times: number[], { confidence }: Rule): number | null {
  const [low, high] = estimate(times, 1 - confidence).interval;
  return Number.isFinite(high - low) ? (high - low) / 2 : null;
}

/** The row for a benchmark that both sides have, with an interval that misses at `errorRate`. */
export function judgePairs(name: string, pairs: Pair[], errorRate: number, rule: Rule): Result {
  const [base, head] = [netTimes(pairs, 'base'), netTimes(pairs, 'head')];
  const resolution = resolutionNs(pairs);
  const row: Result = {
    ...emptyResult(name, 'inconclusive'),
    baseError: errorOf(base, rule),
    headError: errorOf(head, rule),
    pairs: pairs.length,
    warnings: sampleWarnings(pairs),
  };

  const emptySides = [base, head].filter((times) => median(times) < resolution).length;
  if (emptySides > 0) {
    const differences = head.map((time, index) => time - (base[index] ?? 0));
    const { verdict } = conclude(differences, errorRate, (ends) => judgeDifference(ends, resolution, 2 * resolution));
    const [baseNs, headNs] = [Math.max(0, median(base)), Math.max(0, median(head))];
    return {
      ...row,
      base: baseNs,
      head: headNs,
      difference: headNs - baseNs,
      verdict: emptySides === 2 ? 'same' : verdict,
      warnings: [...row.warnings, emptySides === 2 ? EMPTY : ONE_EMPTY],
    };
  }

  const floored = (times: number[]): number[] => times.map((time) => Math.max(time, resolution / 2));
  return { ...row, ...compareLevels(floored(base), floored(head), errorRate, rule, withHalfBound(rule)) };
}

export const isChange = ({ verdict }: Result): boolean => verdict === 'worse' || verdict === 'better';

/** Whether more pairs would be wasted on it. */
export function isSettled({ verdict, ratio, interval }: Result, rule: Rule): boolean {
  if (verdict !== 'same' || !ratio || !interval) return verdict !== 'inconclusive';
  return !leansToChange(Math.log(ratio), [Math.log(interval[0]), Math.log(interval[1])], rule);
}

export type Figures = Pick<Result, 'base' | 'head' | 'ratio' | 'interval' | 'smallestChange' | 'difference'> & {
  verdict: Judgement;
};

/** Two or three uneven pairs give ends such as 0.00 and 116468265.95, which say no more than no interval does. */
const WIDEST_INTERVAL = Math.log(100);

/** Compares positive values pair by pair, where less is better. `wideRule` is for the report's wider interval. */
export function compareLevels(
  bases: number[],
  heads: number[],
  errorRate: number,
  rule: Rule,
  wideRule = rule,
): Figures {
  const [baseLogs, headLogs] = [bases.map(Math.log), heads.map(Math.log)];
  const { value, interval, verdict } = conclude(
    headLogs.map((log, index) => log - (baseLogs[index] ?? 0)),
    errorRate,
    (ends) => judgeLogRatio(ends, rule),
    (ends) => judgeLogRatio(ends, wideRule),
  );
  // The two values are set about their common level, so that they agree with the ratio.
  const level = Math.sqrt(median(bases) * median(heads));
  const [base, head] = [level * Math.exp(-value / 2), level * Math.exp(value / 2)].map(
    withoutRoundingError,
  ) as Interval;
  const [low, high] = interval;
  const isBounded = high - low < WIDEST_INTERVAL || verdict !== 'inconclusive';
  return {
    base,
    head,
    ratio: Math.exp(value),
    interval: isBounded ? [Math.exp(low), Math.exp(high)] : null,
    smallestChange: isBounded ? (1 + rule.changeBound) * Math.exp((high - low) / 2) - 1 : null,
    difference: head - base,
    verdict,
  };
}

/** A count that is the same in every pair comes back from its logarithm as the whole number that it was. */
const withoutRoundingError = (value: number): number => Number(value.toPrecision(12));

/** The row for a benchmark that was measured on one side only. */
export function describeAlone(name: string, launches: Pair[], role: Role, rule: Rule): Result {
  const times = netTimes(launches, role);
  const isEmpty = median(times) < resolutionNs(launches);
  return {
    ...emptyResult(name, role === 'head' ? 'added' : 'removed'),
    [role]: Math.max(0, median(times)),
    [`${role}Error`]: errorOf(times, rule),
    pairs: launches.length,
    warnings: [...sampleWarnings(launches), ...(isEmpty ? [EMPTY] : [])],
  };
}
