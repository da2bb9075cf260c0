import { median, sum } from '@perfbot/stats';
import { perOperation, type Slice, totalCost } from './slice.js';

/** The share of the warm-up so far in which nothing may have improved. */
const QUIET_SHARE = 0.3;
const IMPROVEMENT = 1.03;
const COMPILER_SHARE = 0.15;
const ABOVE_USUAL = 1.3;
const NEAR_FINAL = 1.05;

const fastest = (slices: Slice[]): number => Math.min(...slices.map(perOperation));

export function splitOffRecent(slices: Slice[]): [earlier: Slice[], recent: Slice[]] {
  let remaining = totalCost(slices) * QUIET_SHARE;
  const start = slices.findLastIndex((slice) => {
    remaining -= slice.costNs;
    return remaining <= 0;
  });
  return [slices.slice(0, start), slices.slice(start)];
}

export function isGettingFaster(slices: Slice[]): boolean {
  const [earlier, recent] = splitOffRecent(slices);
  return earlier.length === 0 || fastest(recent) * IMPROVEMENT < fastest(earlier);
}

/** V8 doesn't say when it is done, and its threads' work shows that better than a speed that the machine sways. */
function isCompiling(slices: Slice[], usualAside: number): boolean {
  const [, recent] = splitOffRecent(slices);
  return Boolean(slices.at(-1)?.compiling) || asideShare(recent) > Math.max(COMPILER_SHARE, ABOVE_USUAL * usualAside);
}

export const asideShare = (slices: Slice[]): number => sum(slices.map(({ asideNs }) => asideNs)) / totalCost(slices);

/** `usualAside` is the share of the time that the benchmark's own threads are known to take. */
export function hasSettled(slices: Slice[], usualAside = 0): boolean {
  return !isGettingFaster(slices) && !isCompiling(slices, usualAside);
}

/** How long a warm-up took to first come near its final speed. */
export function timeToSettle(slices: Slice[]): number {
  const final = median(splitOffRecent(slices)[1].map(perOperation));
  return totalCost(slices.slice(0, slices.findIndex((slice) => perOperation(slice) <= final * NEAR_FINAL) + 1));
}
