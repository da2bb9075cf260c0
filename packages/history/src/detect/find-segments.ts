import type { Numbers } from './numbers.js';
import type { Scatter } from './scatter.js';

export interface Segment {
  start: number;
  end: number;
  /** With two humps, that of the lower. */
  level: number;
}

/** What a row right on its level earns, as a log likelihood. A row 3.5 deviations away earns nothing: it is a spike. */
const FULL_GAIN = 6;
export const REACH = Math.sqrt(2 * FULL_GAIN);
/** More than one row can earn, so that a lone row is never a level. */
export const SWITCH_COST = 6.5;
const MAX_LEVELS = 20_000;

/**
 * The likeliest path of levels through the series (Viterbi's algorithm, on a grid of levels). A row changes only the
 * scores of the levels near it, so the time is linear. `humpCosts` is what a row in the lower and the upper hump forfeits.
 */
export function findSegments(
  values: Numbers,
  { deviations, gap }: Scatter,
  switchCost: number,
  humpCosts: [number, number] = [0, 0],
): Segment[] {
  let [lowest, highest, finest, widest] = [Infinity, -Infinity, Infinity, 0];
  for (let row = 0; row < values.length; row++) {
    lowest = Math.min(lowest, values[row] ?? 0);
    highest = Math.max(highest, values[row] ?? 0);
    finest = Math.min(finest, deviations[row] ?? 0);
    widest = Math.max(widest, deviations[row] ?? 0);
  }
  const spacing = Math.max(finest / 2, widest / 40, (highest - lowest + gap) / MAX_LEVELS);
  const origin = lowest - gap;
  const apart = gap / spacing;
  const scores = new Float64Array(Math.ceil((highest - origin) / spacing) + 1);
  const starts = new Int32Array(scores.length);
  const bestLevels = new Int32Array(values.length);
  const bestStarts = new Int32Array(values.length);
  let [best, bestLevel, bestStart] = [0, 0, 0];

  for (let row = 0; row < values.length; row++) {
    const entry = best - switchCost;
    const width = Math.max((deviations[row] ?? 0) / spacing, 0.5);
    const place = ((values[row] ?? 0) - origin) / spacing;
    const last = Math.min(scores.length - 1, Math.floor(place + REACH * width));
    const curve = 0.5 / (width * width);
    for (let level = Math.max(0, Math.ceil(place - apart - REACH * width)); level <= last; level++) {
      const offLower = place - level;
      const offUpper = offLower - apart;
      const lower = curve * offLower * offLower + humpCosts[0];
      const loss = gap === 0 ? lower : Math.min(lower, curve * offUpper * offUpper + humpCosts[1]);
      if (loss >= FULL_GAIN) {
        if (offUpper < 0) level = Math.max(level, Math.floor(place - REACH * width));
        continue;
      }
      let score = scores[level] ?? 0;
      if (score < entry) {
        score = entry;
        starts[level] = row;
      }
      score += FULL_GAIN - loss;
      scores[level] = score;
      if (score > best) {
        best = score;
        bestLevel = level;
        bestStart = starts[level] ?? 0;
      }
    }
    bestLevels[row] = bestLevel;
    bestStarts[row] = bestStart;
  }

  const segments: Segment[] = [];
  for (let end = values.length; end > 0; end = bestStarts[end - 1] ?? 0) {
    segments.push({ start: bestStarts[end - 1] ?? 0, end, level: origin + spacing * (bestLevels[end - 1] ?? 0) });
  }
  return segments.reverse();
}
