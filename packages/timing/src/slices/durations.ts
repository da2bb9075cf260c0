import type { WarmUp } from '@perfbot/harnesses';
import { mean, median, type Rule, variance } from '@perfbot/stats';
import type { Pair } from './side-launch.js';
import { concurrentShare, costPerOperation, perOperation, totalCost } from './slice.js';
import { timeToSteady, type WarmUpLimits } from './warm-up.js';

/** V8 often has one more function to compile some 30 ms in. */
const LEAST_WARM_UP_NS = 45e6;
/** Of a benchmark's time, for one side of one pair. */
const PHASE_SHARE = 1 / 16;
const LEAST_PHASE_NS = 20e6;
const BLOCK_ROUNDS = 6;
const STALLS_IN_PAIR = 5;
const MEASURE_NS = { first: 100e6, least: 60e6, most: 400e6 };
/**
 * The error that one pair may have, as a share of the bound for `same`. A benchmark that its first pairs left undecided
 * lies near a bound or is noisy, and longer pairs then buy precision more cheaply than more launches do.
 */
const WANTED_ERROR = { atFirst: 1 / 2, afterPairs: 5, later: 1 / 5 };

/** For each side of a pair. */
export type Durations = WarmUpLimits & { measureNs: number };

/** How long the next pair runs, learnt from the pairs before it. The first is generous, to learn from. */
export function nextDurations(pairs: Pair[], { firstNs, mostNs }: WarmUp, rule: Rule): Durations {
  if (pairs.length === 0) return { leastWarmUpNs: firstNs, mostWarmUpNs: mostNs, measureNs: MEASURE_NS.first };
  const steadyNs = median(pairs.map((pair) => Math.max(...pair.map(({ warmUp }) => timeToSteady(warmUp)))));
  // The least of the pairs, since one in which the runtime still compiled would excuse that in the next.
  const usualConcurrentShare = Math.min(...pairs.map(concurrentShareOf));
  return {
    leastWarmUpNs: clamp(1.5 * steadyNs, LEAST_WARM_UP_NS, Math.max(firstNs, steadyNs)),
    mostWarmUpNs: mostNs,
    measureNs: clamp(timeForPrecision(pairs, rule), MEASURE_NS.least, MEASURE_NS.most),
    usualConcurrentShare,
  };
}

/** Spinning sides are measured without their other threads, which may take any share. */
function concurrentShareOf(pair: Pair): number {
  return pair.every(({ isSpinning }) => isSpinning)
    ? 1
    : Math.max(...pair.map(({ measured }) => concurrentShare(measured)));
}

/** A short budget buys more short pairs rather than a few long ones. No warm-up is cut before it is steady. */
export function withinBudget(durations: Durations, budgetSeconds: number): Durations {
  const mostNs = Math.max(LEAST_PHASE_NS, budgetSeconds * 1e9 * PHASE_SHARE);
  return {
    ...durations,
    leastWarmUpNs: Math.min(durations.leastWarmUpNs, mostNs),
    measureNs: Math.min(durations.measureNs, mostNs),
  };
}

/** A stall that sized the slices, and then fell outside the pair, would leave no trace. So no budget shortens this. */
export const timeForStall = (stallNs: number): number => Math.min(MEASURE_NS.most, STALLS_IN_PAIR * stallNs);

/** Uneven slices, as from a stall now and then, need a longer pair before their total is fair. */
function timeForPrecision(pairs: Pair[], { sameBound }: Rule): number {
  const spreads = pairs.flatMap((pair) => spreadOf(pair) ?? []);
  if (spreads.length === 0) return 0;
  const logRatios = spreads.map(({ logRatio }) => logRatio);
  const change = median(logRatios);
  const scatter = median(logRatios.map((logRatio) => Math.abs(logRatio - change)));
  // No length of a pair removes what differs from launch to launch, which their scatter shows.
  const later = clamp(scatter, sameBound * WANTED_ERROR.later, sameBound * WANTED_ERROR.atFirst);
  const usual = pairs.length < WANTED_ERROR.afterPairs ? sameBound * WANTED_ERROR.atFirst : later;
  // A large change needs less precision to be seen.
  const wantedError = Math.max(usual, Math.abs(change) / 6);
  return median(spreads.map(({ varianceNs }) => varianceNs)) / wantedError ** 2;
}

/** A pair's log ratio, and that ratio's variance times the time that each side ran. */
function spreadOf([base, head]: Pair): { logRatio: number; varianceNs: number } | null {
  if (!base || !head || base.measured.length < 3) return null;
  const [baseCost, headCost] = [costPerOperation(base.measured), costPerOperation(head.measured)];
  const baseShares = base.measured.map((slice) => perOperation(slice) / baseCost);
  const gaps = head.measured.map((slice, round) => perOperation(slice) / headCost - (baseShares[round] ?? 1));
  const sliceNs = mean([totalCost(base.measured), totalCost(head.measured)]) / gaps.length;
  // A rare cost that both sides meet, a slice or two apart, cancels within a block as it does in the totals.
  const size = Math.max(1, Math.min(BLOCK_ROUNDS, Math.floor(gaps.length / 4)));
  const blocks = Array.from({ length: Math.floor(gaps.length / size) }, (_, block) =>
    mean(gaps.slice(block * size, (block + 1) * size)),
  );
  return { logRatio: Math.log(headCost / baseCost), varianceNs: variance(blocks) * size * sliceNs };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
