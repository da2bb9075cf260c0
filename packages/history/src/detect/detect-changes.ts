import { ratioOf } from '../format-change.js';
import type { Change, DetectOptions } from './change.js';
import { checksOf } from './checks.js';
import { exactShifts, looksExact, noisyShifts } from './find-shifts.js';
import { differences, mapNumbers, type Numbers, sortedSizes } from './numbers.js';
import { deviationOf } from './scatter.js';
import { leastSize, worthReporting } from './worth-reporting.js';

/** The results before the recent ones that they are judged against. */
const CONTEXT = 150;
/** Beyond this lie only stand-ins for a missing value, such as the largest double. */
const LARGEST = 1e100;

function presentRows(values: (number | null)[]): number[] {
  const rows: number[] = [];
  for (let row = 0; row < values.length; row++) if (Math.abs(values[row] ?? Infinity) < LARGEST) rows.push(row);
  return rows;
}

function valuesAt(values: (number | null)[], rows: number[]): Numbers {
  return mapNumbers(rows.length, (place) => values[rows[place] ?? 0] ?? 0);
}

/** How far one result usually lies from its level, as a share. Steps and rare spikes don't count. */
export function noiseOf(values: (number | null)[]): number {
  const present = valuesAt(values, presentRows(values));
  const moves = differences(present).map((move, row) => {
    const level = Math.abs(present[row] ?? 0) / 2 + Math.abs(present[row + 1] ?? 0) / 2;
    return move === 0 ? 0 : Math.min(2, Math.abs(move) / level);
  });
  return deviationOf(sortedSizes(moves));
}

/** The changes of level in a series, oldest first. Null is a row with no value. */
export function detectChanges(values: (number | null)[], options: DetectOptions = {}): Change[] {
  const { minChange, recent = Infinity } = options;
  const firstRecent = values.length - recent;
  const all = presentRows(values);
  const rows = all.slice(Math.max(0, all.findLastIndex((row) => row < firstRecent) - CONTEXT));
  const present = valuesAt(values, rows);
  const isExact = options.exact ?? looksExact(present);
  const minRows = Math.max(1, options.minRows ?? (isExact ? 1 : 3));

  const shifts = worthReporting((isExact ? exactShifts : noisyShifts)(present, minRows), minChange);
  return shifts
    .map((shift, order): Change => {
      const { from, index, before, after, isGradual } = shift;
      const held = (shifts[order + 1]?.index ?? rows.length) - index;
      return {
        kind: isGradual ? 'drift' : 'step',
        index: rows[index] ?? 0,
        from: rows[from] ?? 0,
        before,
        after,
        ratio: ratioOf(before, after),
        checks: checksOf(shift, leastSize(shift, minChange), held, minRows),
      };
    })
    .filter(({ index }) => index >= firstRecent);
}
