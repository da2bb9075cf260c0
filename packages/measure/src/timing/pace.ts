import type { Harness } from '@perfbot/harness';
import { mean, median, type Rule, variance } from '@perfbot/stats';
import type { Pace, Pair } from './pair.js';
import { costPerOperation, perOperation, totalCost } from './slice.js';
import { timeToSettle } from './warm-up.js';

const LEAST_WARM_UP_NS = 20e6;
const MEASURE_NS = { first: 150e6, least: 45e6, most: 400e6 };

/** How long the next pair runs, learnt from the pairs before it. The first is generous, to learn from. */
export function nextPace(pairs: Pair[], { firstNs, mostNs }: Harness['warmUp'], rule: Rule): Pace {
  const [first] = pairs;
  if (!first) return { leastWarmUpNs: firstNs, mostWarmUpNs: mostNs, measureNs: MEASURE_NS.first };
  const settleNs = Math.max(...first.map(({ warmUp }) => timeToSettle(warmUp)));
  return {
    leastWarmUpNs: clamp(1.5 * settleNs, LEAST_WARM_UP_NS, Math.max(firstNs, settleNs)),
    mostWarmUpNs: mostNs,
    measureNs: clamp(timeForPrecision(pairs, rule), MEASURE_NS.least, MEASURE_NS.most),
  };
}

/** Uneven slices, as from a stall now and then, need a longer pair before their total is fair. */
function timeForPrecision(pairs: Pair[], { sameBound }: Rule): number {
  const spreads = pairs.flatMap((pair) => spreadOf(pair) ?? []);
  if (spreads.length === 0) return 0;
  // A large change needs less precision to be seen.
  const wantedError = Math.max(sameBound / 3, Math.abs(median(spreads.map(({ logRatio }) => logRatio))) / 8);
  return median(spreads.map(({ varianceNs }) => varianceNs)) / wantedError ** 2;
}

/** A pair's log ratio, and that ratio's variance times the time that each side ran. */
function spreadOf([base, head]: Pair): { logRatio: number; varianceNs: number } | null {
  if (!base || !head || base.measured.length < 2) return null;
  const [baseCost, headCost] = [costPerOperation(base.measured), costPerOperation(head.measured)];
  const baseShares = base.measured.map((slice) => perOperation(slice) / baseCost);
  const gaps = head.measured.map((slice, round) => perOperation(slice) / headCost - (baseShares[round] ?? 1));
  const sliceNs = mean([totalCost(base.measured), totalCost(head.measured)]) / gaps.length;
  return { logRatio: Math.log(headCost / baseCost), varianceNs: variance(gaps) * sliceNs };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
