import { median } from '@perfbot/stats';
import type { SideLaunch } from './side-launch.js';
import { concurrentShare, perOperation, SLICE_NS, type Slice, totalCost } from './slice.js';

/** The share of the warm-up so far in which nothing may have improved. */
const QUIET_SHARE = 0.3;
const IMPROVEMENT = 1.03;
const COMPILER_SHARE = 0.15;
const ABOVE_USUAL = 1.3;
const NEAR_FINAL = 1.05;
const ROUNDS_PER_EMPTY = { quick: 4, slow: 16 };
const QUICK_CALL_NS = 500;

export interface WarmUpLimits {
  leastWarmUpNs: number;
  mostWarmUpNs: number;
  /** The share of the time that other threads take even once it is warm. */
  usualConcurrentShare?: number;
}

/** The sides take turns until both are warm. Rejects with a `SideError`. */
export async function warmUp(sides: SideLaunch[], limits: WarmUpLimits): Promise<void> {
  const { leastWarmUpNs, mostWarmUpNs, usualConcurrentShare } = limits;
  const isWarm = ({ warmUpNs, samples }: SideLaunch): boolean =>
    warmUpNs >= mostWarmUpNs || (warmUpNs >= leastWarmUpNs && isSteady(samples.warmUp, usualConcurrentShare));
  for (let round = 0; !sides.every(isWarm); round++) {
    // A warm side keeps step with the other, unless its calls are too slow for that.
    for (const side of sides) if (!(isWarm(side) && side.nsPerCall > 4 * SLICE_NS)) await side.warmUpSlice();
    if (wantsEmpty(sides, round)) for (const side of sides) await side.emptySlice();
  }
  // A slow benchmark has too few slices to show a trend.
  for (const { samples } of sides) {
    samples.wasStillWarming =
      totalCost(samples.warmUp) >= mostWarmUpNs && samples.warmUp.length >= 10 && isGettingFaster(samples.warmUp);
  }
}

/** Beside a slow call the harness's own cost is too small to need much measuring. */
export function wantsEmpty(sides: SideLaunch[], round: number): boolean {
  const isQuick = sides.some(({ nsPerCall }) => nsPerCall < QUICK_CALL_NS);
  return round % (isQuick ? ROUNDS_PER_EMPTY.quick : ROUNDS_PER_EMPTY.slow) === 0;
}

const fastest = (slices: Slice[]): number => Math.min(...slices.map(perOperation));

export function splitOffRecent(slices: Slice[]): [earlier: Slice[], recent: Slice[]] {
  let remaining = totalCost(slices) * QUIET_SHARE;
  const start = slices.findLastIndex((slice) => {
    remaining -= slice.costNs;
    return remaining <= 0;
  });
  return [slices.slice(0, start), slices.slice(start)];
}

function isGettingFaster(slices: Slice[]): boolean {
  const [earlier, recent] = splitOffRecent(slices);
  return earlier.length === 0 || fastest(recent) * IMPROVEMENT < fastest(earlier);
}

/** V8 doesn't say when it is done, and its threads' work shows that better than a speed that the machine sways. */
function isCompiling(slices: Slice[], usualShare: number): boolean {
  const [, recent] = splitOffRecent(slices);
  return slices.at(-1)?.compiling ?? concurrentShare(recent) > Math.max(COMPILER_SHARE, ABOVE_USUAL * usualShare);
}

/** `usualShare` is the share of the time that the benchmark's own threads are known to take. */
export function isSteady(slices: Slice[], usualShare = 0): boolean {
  return !isGettingFaster(slices) && !isCompiling(slices, usualShare);
}

/** How long a warm-up took to first come near its final speed. */
export function timeToSteady(slices: Slice[]): number {
  const final = median(splitOffRecent(slices)[1].map(perOperation));
  return totalCost(slices.slice(0, slices.findIndex((slice) => perOperation(slice) <= final * NEAR_FINAL) + 1));
}
