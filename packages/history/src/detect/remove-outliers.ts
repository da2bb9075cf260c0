import { findSegments, REACH, type Segment, SWITCH_COST } from './find-segments.js';
import type { Numbers } from './numbers.js';
import type { Scatter } from './scatter.js';

/** A series without its spikes, and with the rarer hump moved onto the other. */
export interface Cleaned {
  values: Numbers;
  /** Where each value was. */
  rows: number[];
  /** Places in `values` where a step may be. */
  candidates: number[];
}

/** Weighing the candidates takes time by the cube of their number. */
const MAX_SEGMENTS = 48;
const LONGEST_BURST = 9;

export function removeOutliers(values: Numbers, scatter: Scatter, minRows: number): Cleaned {
  const { deviations, gap } = scatter;
  const humpCosts = gap > 0 ? humpCostsOf(values, scatter) : undefined;
  let segments = findSegments(values, scatter, SWITCH_COST, humpCosts);
  for (let cost = SWITCH_COST; segments.length > MAX_SEGMENTS; ) {
    cost *= 2;
    segments = findSegments(values, scatter, cost, humpCosts);
  }

  const mainHump = humpCosts && humpCosts[0] > 0 ? gap : 0;
  const bursts = burstsOf(segments, deviations, minRows);
  const kept: number[] = [];
  const rows: number[] = [];
  const candidates: number[] = [];
  let level = 0;
  for (const segment of segments) {
    if (bursts.has(segment)) continue;
    level = segment.level;
    if (rows.length > 0) candidates.push(rows.length);
    for (let row = segment.start; row < segment.end; row++) {
      const value = values[row] ?? 0;
      const folded = value - level > gap / 2 ? value - gap : value;
      if (Math.abs(folded - level) > REACH * (deviations[row] ?? 0)) continue;
      kept.push(folded + mainHump);
      rows.push(row);
    }
  }

  // The newest rows may have left the level without agreeing on a new one, as when a change also brings noise.
  const tail = values.subarray((rows.at(-1) ?? 0) + 1);
  const hasLeft = tail.every((value) => value > level + gap) || tail.every((value) => value < level);
  if (hasLeft && tail.length >= Math.max(2 * minRows - 1, 2 * longestAbsence(rows) * Math.sign(minRows - 1))) {
    candidates.push(rows.length);
    for (const [offset, value] of tail.entries()) {
      kept.push(value);
      rows.push(values.length - tail.length + offset);
    }
  }
  return { values: Float64Array.from(kept), rows, candidates };
}

function longestAbsence(rows: number[]): number {
  return rows.reduce((longest, row, place) => Math.max(longest, row - (rows[place - 1] ?? -1) - 1), 0);
}

/** A row in the rarer hump is the less likely. That counts for less where the series stays in one hump for a while. */
function humpCostsOf(values: Numbers, scatter: Scatter): [number, number] {
  let [upper, switches, wasUpper] = [0, 0, false];
  for (const { start, end, level } of findSegments(values, scatter, SWITCH_COST)) {
    for (let row = start; row < end; row++) {
      const isUpper = (values[row] ?? 0) - level > scatter.gap / 2;
      upper += Number(isUpper);
      switches += Number(isUpper !== wasUpper);
      wasUpper = isUpper;
    }
  }
  const share = (upper + 1) / (values.length + 2);
  const freedom = Math.min(1, switches / values.length / (2 * share * (1 - share)));
  const cost = freedom * Math.log((1 - share) / share);
  return cost > 0 ? [0, Math.min(cost, 3)] : [Math.min(-cost, 3), 0];
}

/** Levels too brief to believe: a few spikes in a row. A series that has such bursts often must hold a level for longer. */
function burstsOf(segments: Segment[], deviations: Numbers, minRows: number): Set<Segment> {
  const lengthOf = ({ start, end }: Segment): number => end - start;
  /** A level that only bursts interrupt is one level. */
  const heldFor = (order: number): number => {
    const { start, level } = segments[order] as Segment;
    let rows = lengthOf(segments[order] as Segment);
    for (const way of [-1, 1]) {
      for (let at = order + way, away = 0; segments[at] && away < 2 * minRows - 1; at += way) {
        const other = segments[at] as Segment;
        const isSame = Math.abs(other.level - level) < 2 * (deviations[start] ?? 0);
        rows += isSame ? lengthOf(other) : 0;
        away = isSame ? 0 : away + lengthOf(other);
      }
    }
    return rows;
  };
  const excursions = segments.filter((segment, order) => {
    const [last, next] = [segments[order - 1], segments[order + 1]];
    if (!last || !next || heldFor(order) > Math.max(LONGEST_BURST, 2 * minRows - 2)) return false;
    const [away, back] = [segment.level - last.level, segment.level - next.level];
    const height = Math.min(Math.abs(away), Math.abs(back));
    return away * back > 0 && height > Math.max(5 * (deviations[segment.start] ?? 0), Math.abs(away - back) / 2);
  });
  const isHabit = excursions.length >= 3;
  const bursts = excursions.filter((segment) => isHabit || lengthOf(segment) < 2 * minRows - 1);
  const atEnds = Math.max(minRows, ...(isHabit ? bursts.map((burst) => lengthOf(burst) + 1) : []));
  const ends = segments.length > 1 ? [...segments.slice(0, 1), ...segments.slice(-1)] : [];
  return new Set([...bursts, ...ends.filter((segment) => lengthOf(segment) < atEnds)]);
}
