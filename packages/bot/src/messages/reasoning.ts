// Why a change is believed, with the numbers.

import { type Report, type Result, withThreshold } from '@perfbot/contracts';
import { formatRatio } from '@perfbot/report';
import type { Doubt } from '../bisection/bisect.js';

export function percent(share: number): string {
  const size = 100 * Math.abs(share);
  return `${size >= 100 ? Math.round(size).toLocaleString('en') : Number(size.toFixed(size >= 1 ? 1 : 2))}%`;
}

/** As in `1.15 (1.12–1.18)`. */
export function ratioText({ rule }: Report, { ratio, interval, threshold, base }: Result): string {
  if (ratio === null) return base === 0 ? 'from 0' : 'none';
  const shown = formatRatio(ratio, interval, withThreshold(rule, threshold || null));
  return shown.interval ? `${shown.ratio} (${shown.interval})` : shown.ratio;
}

const DOUBTS: Record<Doubt, string> = {
  unbuildable: "the commits between its ends don't build, or don't run the benchmark",
  noisy: 'the measurements inside it are too noisy to agree',
  gradual: 'the change builds up in steps that are each too small to count',
  limit: 'the search has used up its comparisons',
  stopped: 'the job ran out of time, or its machine failed',
};

export function doubtText(doubt: Doubt): string {
  return `I can't narrow the range further, because ${DOUBTS[doubt]}.`;
}
