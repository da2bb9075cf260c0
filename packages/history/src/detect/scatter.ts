import { average, differences, mapNumbers, type Numbers, quantile, runningSums, sortedSizes } from './numbers.js';

/** What neighbouring rows show of the noise. Steps touch few neighbours, so this needs no knowledge of them. */
export interface Scatter {
  /** For each row, the standard deviation within one hump. */
  deviations: Numbers;
  /** The distance between the two humps, or 0 when there is one. */
  gap: number;
}

export const LEAST_DEVIATION = 1e-4;
const BLOCK = 8;

export function scatterOf(values: Numbers, scaled: Numbers): Scatter {
  const moves = differences(scaled);
  const sizes = sortedSizes(moves);
  const tick = quantile(sizes, 0.15) > 0 ? 0 : tickOf(values, sizes) || tickOf(scaled, sizes);
  const humps = tick > 0 ? null : humpsOf(moves, sizes);
  const usual = humps?.deviation ?? deviationOf(sizes, tick);
  const deviations = new Float64Array(scaled.length).fill(Math.max(usual, LEAST_DEVIATION));
  if (!humps) {
    for (const [start, end] of stretches(moves, quantile(sizes, 0.5))) {
      const own = sortedSizes(moves.subarray(start, end));
      // A stretch that is thick with spikes still has its share of small moves.
      const deviation = Math.min(deviationOf(own, tick), Math.max(usual, 3 * quantile(own, 0.25)));
      deviations.fill(Math.max(deviation, LEAST_DEVIATION), start, end + 1);
    }
  }
  return { deviations, gap: humps?.gap ?? 0 };
}

/** From the moves between neighbours, without the far ones that spikes and steps make. */
export function deviationOf(sizes: Numbers, tick = 0): number {
  let spread = sizes.length < 16 ? quantile(sizes, 0.5) / 0.6745 : quantile(sizes, 0.4) / 0.5244;
  for (let round = 0; round < 3; round++) {
    const limit = Math.max(3 * spread, 2.5 * tick);
    let [squares, count] = [0, 0];
    for (; count < sizes.length && (sizes[count] ?? 0) <= limit; count++) squares += (sizes[count] ?? 0) ** 2;
    spread = Math.sqrt(squares / (count || 1)) / 0.986;
  }
  return Math.max(spread / Math.SQRT2, 0.4 * tick);
}

/** The step of a coarse clock, whose readings often repeat and otherwise move by whole ticks. 0 for none. */
function tickOf(values: Numbers, sizes: Numbers): number {
  const moves = sortedSizes(differences(values)).filter((size) => size > 0);
  const ticks = moves.map((size) => size / (moves[0] ?? 1));
  const single = ticks.filter((count) => count < 1.1).length;
  const whole = ticks.filter((count) => Math.abs(count - Math.round(count)) < 0.1).length;
  return single >= 4 && whole >= 0.8 * ticks.length ? (sizes[sizes.length - moves.length + (single >> 1)] ?? 0) : 0;
}

/** Two humps show as many moves of one size, up as well as down, well apart from the small ones. */
function humpsOf(moves: Numbers, sizes: Numbers): { gap: number; deviation: number } | null {
  const countBelow = (limit: number): number => {
    let [low, high] = [0, sizes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sizes[middle] ?? 0) < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  for (const share of [0.8, 0.92, 0.97]) {
    let gap = quantile(sizes, share);
    let jumps = sizes;
    for (let round = 0; round < 4 && gap > 0; round++) {
      jumps = sizes.subarray(countBelow(gap / 2), countBelow(1.5 * gap));
      gap = average(jumps);
    }
    if (!(gap > 0) || jumps.length < Math.max(6, 0.03 * sizes.length)) continue;
    const within = Math.SQRT2 * deviationOf(sizes.subarray(0, countBelow(gap / 2)));
    const between = Math.sqrt(average(jumps.map((size) => (size - gap) ** 2)));
    const isTight = gap > 10 * between || (gap > 3.9 * between && between <= 2.5 * within + LEAST_DEVIATION);
    // A few spikes may be of one height by chance, but then they are a minority of the far moves.
    const far = sizes.length - countBelow(Math.min(gap / 2, 4 * Math.max(within, LEAST_DEVIATION)));
    if (!(gap > 3.5 * within && isTight && jumps.length >= 0.6 * far)) continue;
    const countAround = (size: number): number => countBelow(size + gap / 8) - countBelow(size - gap / 8);
    if (countAround(gap / 2) > 0.6 * countAround(gap)) continue;
    const rises = moves.filter((move) => move >= gap / 2 && move < 1.5 * gap).length / jumps.length;
    if (rises > 0.3 && rises < 0.7) return { gap, deviation: Math.max(within, between) / Math.SQRT2 };
  }
  return null;
}

/** Cuts the moves where the series turns clearly louder or quieter. Nothing, when it is the same throughout. */
function stretches(moves: Numbers, typical: number): [start: number, end: number][] {
  if (typical === 0) return [];
  // Bounded, so that spikes weigh little. Its standard deviation is about a quarter.
  const loudness = runningSums(mapNumbers(moves.length, (row) => 1 - typical / (Math.abs(moves[row] ?? 0) + typical)));
  const between = (start: number, end: number): number => (loudness[end] ?? 0) - (loudness[start] ?? 0);
  const cut = (start: number, end: number): [number, number][] => {
    const [length, mean] = [end - start, between(start, end) / (end - start)];
    const stride = Math.max(BLOCK, Math.ceil(length / 48));
    let best = { score: (0.25 * 4.3) ** 2, from: start, to: end };
    for (let from = start; from < end - 2 * BLOCK; from += from === start ? 2 * stride : stride) {
      for (let next = from + 2 * stride; next < end + stride; next += stride) {
        const to = next > end - 2 * BLOCK ? end : next;
        const inside = to - from;
        const score = ((between(from, to) - inside * mean) ** 2 * length) / (inside * (length - inside));
        if (inside < length && score > best.score) best = { score, from, to };
      }
    }
    const edges = [...new Set([start, best.from, best.to, end])];
    return edges.length === 2 ? [[start, end]] : edges.slice(1).flatMap((to, part) => cut(edges[part] ?? 0, to));
  };
  const found = cut(0, moves.length);
  return found.length > 1 ? found : [];
}
