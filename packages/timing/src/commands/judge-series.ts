import { type Result, withThreshold } from '@perfbot/contracts';
import { conclude, judgeDifference, median, type Rule } from '@perfbot/stats';
import { compareLevels, emptyResult, errorOf, type Figures } from '../slices/judge.js';
import { hasHumps, TWO_HUMPED } from '../slices/sample-warnings.js';
import type { PairedSeries } from './pair-series.js';
import type { SeriesId } from './samples.js';

/** The kernel counts a process's pages loosely, and maps more or fewer of a file's by where they lie. */
const MEMORY_RESOLUTION_BYTES = 1024 ** 2;
/** A harness spreads what is allocated once over all calls, which leaves a fraction of a byte by chance. */
const BYTES = /^B(?:\/(?:op|iter)\w*)?$/;
const MIRROR = { better: 'worse', worse: 'better', same: 'same', inconclusive: 'inconclusive' } as const;

const TOO_FINE = 'The difference is finer than the harness can count.';
const IN_STEPS = 'This system counts CPU time in steps that are too coarse for so short a command.';
const UNDER_A_MEBIBYTE = 'The kernel counts peak memory too loosely to tell a change of under 1 MiB.';

/** Whether more rounds would tell no more. */
export function isDecided({ verdict, interval, warnings }: Result): boolean {
  const [low, high] = interval ?? [1, 1];
  const isSteady = low > 1 || high < 1;
  const isTooFine = warnings.includes(TOO_FINE) || warnings.includes(IN_STEPS);
  return verdict !== 'inconclusive' || isTooFine || (isSteady && warnings.includes(UNDER_A_MEBIBYTE));
}

export interface Judging {
  rule: Rule;
  errorRate: number;
  /** The metric's own, from the configuration. */
  threshold: number | undefined;
  isPeakMemory: boolean;
  /** For CPU time that the system counts in steps. */
  stepNs?: number;
}

type JudgedSeries = Omit<PairedSeries, Exclude<keyof SeriesId, 'metric'> | 'errors'>;

/** The row of a series, as if neither side had failed. */
export function judgeSeries(name: string, paired: JudgedSeries, judging: Judging): Result {
  const { metric, unit, direction } = paired;
  const isInBytes = BYTES.test(unit) && !paired.isExact;
  const [base = null, head = null] = [paired.base, paired.head].map((values) =>
    values && isInBytes && Math.abs(median(values)) < 1 ? values.map(() => 0) : values,
  );
  const isConstant = [base, head].every((values) => !values || values.every((value) => value === values[0]));
  const isExact = paired.isExact && isConstant;
  const row: Result = {
    ...emptyResult(name, head ? 'added' : 'removed'),
    metric,
    unit,
    direction,
    base: base && median(base),
    head: head && median(head),
    baseError: base && !isExact ? errorOf(base, judging.rule) : null,
    headError: head && !isExact ? errorOf(head, judging.rule) : null,
    pairs: (head ?? base)?.length ?? 0,
    warnings: [
      ...paired.warnings,
      ...(paired.isExact && !isConstant ? ['It is marked exact, but differs from run to run.'] : []),
    ],
  };
  if (!base || !head) return row;

  const resolution = judging.isPeakMemory ? MEMORY_RESOLUTION_BYTES / Math.min(median(base), median(head)) : 0;
  const threshold = judging.threshold ?? (isExact ? 0 : resolution > judging.rule.changeBound ? resolution : null);
  const rule = withThreshold(judging.rule, threshold);
  const figures = isExact
    ? compareExactly(median(base), median(head), rule.changeBound)
    : [...base, ...head].every((value) => value > 0)
      ? compareLevels(base, head, judging.errorRate, rule)
      : compareAmounts(base, head, judging.errorRate, rule);
  if (!isExact && hasHumps(head.map((value, round) => Math.log(value / (base[round] ?? value)))))
    row.warnings.push(TWO_HUMPED);
  const isHeldBack =
    figures.verdict === 'same' && Math.abs(Math.log(figures.ratio ?? 1)) > Math.log1p(judging.rule.sameBound);
  const undecided = (reason: string): Result => ({
    ...row,
    ...figures,
    threshold,
    verdict: 'inconclusive',
    warnings: [...row.warnings, reason],
  });
  const { stepNs = 0 } = judging;
  const isCoarse = stepNs > rule.sameBound * Math.min(median(base), median(head));
  if (stepNs > 0 && isCoarse && Math.abs(median(head) - median(base)) <= 2 * stepNs) return undecided(IN_STEPS);
  if (isHeldBack && judging.threshold === undefined) return undecided(UNDER_A_MEBIBYTE);
  if (isHeldBack)
    row.warnings.push(`The change is not beyond its threshold of ${Number((100 * rule.changeBound).toFixed(2))}%.`);
  const gap = Math.abs(median(paired.head ?? head) - median(paired.base ?? base));
  if (!isExact && figures.verdict !== 'same' && gap > 0 && (isInBytes ? gap < 1 : gap <= paired.resolution))
    return undecided(TOO_FINE);
  return { ...row, ...figures, threshold, verdict: direction === 'bigger' ? MIRROR[figures.verdict] : figures.verdict };
}

const ratioOf = (base: number, head: number): number | null => (base > 0 && head >= 0 ? head / base : null);

function compareExactly(base: number, head: number, threshold: number): Figures {
  const [ratio, difference] = [ratioOf(base, head), head - base];
  const bound = threshold * Math.min(Math.abs(base), Math.abs(head));
  const verdict = judgeDifference([difference, difference], bound, bound);
  const interval: Figures['interval'] = ratio === null ? null : [ratio, ratio];
  return { base, head, ratio, interval, smallestChange: threshold, difference, verdict };
}

/** For values that reach zero or go below it, and so have no logarithm. */
function compareAmounts(bases: number[], heads: number[], errorRate: number, rule: Rule): Figures {
  const [base, head] = [median(bases), median(heads)];
  const level = Math.min(Math.abs(base), Math.abs(head));
  const { verdict } = conclude(
    heads.map((value, round) => value - (bases[round] ?? 0)),
    errorRate,
    (interval) => judgeDifference(interval, level * rule.changeBound, level * rule.sameBound),
  );
  return {
    base,
    head,
    ratio: ratioOf(base, head),
    interval: null,
    smallestChange: null,
    difference: head - base,
    // The row shows the two medians, which the paired differences need not agree with.
    verdict: verdict === 'same' && Math.abs(head - base) > level * rule.sameBound ? 'inconclusive' : verdict,
  };
}
