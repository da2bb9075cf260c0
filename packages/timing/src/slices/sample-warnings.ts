// What the shape of the samples says about a benchmark. The machine's own speed sways both sides at once, so each sign
// is looked for in the ratio between them, or in what nearly every launch does.
import { FEWEST_PAIRS, median } from '@perfbot/stats';
import type { LaunchSamples, Pair } from './side-launch.js';
import { costPerOperation, perOperation } from './slice.js';

export const TWO_HUMPED =
  'Its times fall into two humps, so it needs more pairs than most. Seed any randomness and give every call the same work, or use -precise.';
const STILL_WARMING =
  'It was still getting faster when the warm-up ended, so its times may be too high. Warm it up in its set-up.';
const SLOWING =
  'It gets slower as it runs, so its times depend on how long it ran. Look for something that grows with every call, and reset it.';
const SPINNING =
  'It leaves a thread running that never rests, which blurs its times. Make that thread wait while it has no work, or await the work.';

const LEAST_GAP = Math.log(1.08);
const HUMP = { share: 0.2, count: 3 };
const TREND = { typical: Math.log(1.1), least: Math.log(1.02), share: 0.85 };

/** Whether many log ratios lie at one distance from the middle, and hardly any half-way there. */
export function hasHumps(logRatios: number[]): boolean {
  const middle = median(logRatios);
  const distances = logRatios.map((value) => Math.abs(value - middle)).sort((a, b) => b - a);
  const needed = Math.max(HUMP.count, HUMP.share * distances.length);
  const gap = distances[Math.floor(needed / 2)] ?? 0;
  const countAround = (distance: number): number =>
    distances.filter((one) => Math.abs(one - distance) <= gap / 5).length;
  return gap >= LEAST_GAP && countAround(gap) >= needed && countAround(gap / 2) <= countAround(gap) / 5;
}

function isTwoHumped(pairs: Pair[]): boolean {
  const [byLaunch, bySlice]: [number[], number[]] = [[], []];
  for (const [base, head] of pairs) {
    if (!base || !head) return false;
    byLaunch.push(Math.log(costPerOperation(head.measured) / costPerOperation(base.measured)));
    for (const [round, slice] of head.measured.entries())
      bySlice.push(Math.log(perOperation(slice) / perOperation(base.measured[round] ?? slice)));
  }
  return hasHumps(byLaunch) || hasHumps(bySlice);
}

/** The log of a launch's last third over its first. */
function trendOf({ measured }: LaunchSamples): number {
  const times = measured.map(perOperation);
  const third = Math.ceil(times.length / 3);
  return Math.log(median(times.slice(-third)) / median(times.slice(0, third)));
}

/** Whether nearly all launches of one side get slower (1) or faster (-1). */
function hasTrend(pairs: Pair[], sign: 1 | -1): boolean {
  if (pairs.length < FEWEST_PAIRS) return false;
  return ['base', 'head'].some((side) => {
    const trends = pairs.flat().flatMap((samples) => (samples.role === side ? sign * trendOf(samples) : []));
    const agreeing = trends.filter((trend) => trend > TREND.least);
    return median(trends) > TREND.typical && agreeing.length >= TREND.share * trends.length;
  });
}

export function sampleWarnings(pairs: Pair[]): string[] {
  const warming = pairs.filter((pair) => pair.some((samples) => samples.wasStillWarming));
  const spinning = pairs.filter((pair) => pair.some((samples) => samples.isSpinning));
  return [
    ...(spinning.length > pairs.length / 2 ? [SPINNING] : []),
    ...(warming.length > pairs.length / 2 || hasTrend(pairs, -1) ? [STILL_WARMING] : []),
    ...(hasTrend(pairs, 1) ? [SLOWING] : []),
    ...(isTwoHumped(pairs) ? [TWO_HUMPED] : []),
  ];
}
