import { median } from '@perfbot/stats';
import { perOperation, type Slice, totalCost } from './slice.js';

/** The share of the warm-up so far in which nothing may have improved. */
const QUIET_SHARE = 0.3;
const IMPROVEMENT = 1.03;
const NEAR_FINAL = 1.05;

const fastest = (slices: Slice[]): number => Math.min(...slices.map(perOperation));

function splitOffRecent(slices: Slice[]): [earlier: Slice[], recent: Slice[]] {
  let remaining = totalCost(slices) * QUIET_SHARE;
  const start = slices.findLastIndex((slice) => {
    remaining -= slice.costNs;
    return remaining <= 0;
  });
  return [slices.slice(0, start), slices.slice(start)];
}

/** True once the runtime is done compiling and the benchmark has stopped getting faster. */
export function hasSettled(slices: Slice[]): boolean {
  const [earlier, recent] = splitOffRecent(slices);
  return earlier.length > 0 && !slices.at(-1)?.compiling && fastest(recent) * IMPROVEMENT >= fastest(earlier);
}

/** How long a warm-up took to first come near its final speed. */
export function timeToSettle(slices: Slice[]): number {
  const final = median(splitOffRecent(slices)[1].map(perOperation));
  return totalCost(slices.slice(0, slices.findIndex((slice) => perOperation(slice) <= final * NEAR_FINAL) + 1));
}
