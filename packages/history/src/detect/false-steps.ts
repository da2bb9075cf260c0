import type { Numbers } from './numbers.js';
import { type Shift, sizeOf } from './shift.js';

const REACH = 100;
/** Stays of more than a row at each level. */
const HABIT = 4;

/** A step that is turned round within a few rows leaves only what the two come to. */
export function withoutBlips(shifts: Shift[], fewestRows: number): Shift[] {
  const rises = ({ before, after }: Shift): boolean => after > before;
  const kept: Shift[] = [];
  for (const shift of shifts) {
    const last = kept.at(-1);
    const turns = last && !last.isGradual && !shift.isGradual && rises(last) !== rises(shift);
    if (turns && shift.from + 1 - last.index < fewestRows) {
      const larger = sizeOf(last) > sizeOf(shift) ? last : shift;
      kept.splice(-1, 1, { ...larger, before: last.before, after: shift.after });
    } else kept.push(shift);
  }
  return kept;
}

/** The series goes to and fro between these two levels anyway, and stays no longer this time than it often does. */
export function isFlip(values: Numbers, shift: Shift): boolean {
  const { index, before, after, isGradual, noise } = shift;
  if (isGradual || sizeOf(shift) < 4 * (noise?.share ?? 0)) return false;
  const isNear = (value: number, level: number): boolean =>
    Math.abs(value - level) < Math.min(Math.abs(after - before) / 3, 3 * (noise?.share ?? 0) * Math.abs(level));
  const stays: { isNew: boolean; rows: number; start: number }[] = [];
  for (let row = Math.max(0, index - REACH); row < Math.min(values.length, index + REACH); row++) {
    const value = values[row] ?? 0;
    const isNew = isNear(value, after);
    if (!isNew && !isNear(value, before)) continue;
    const last = stays.at(-1);
    if (last?.isNew === isNew) last.rows++;
    else stays.push({ isNew, rows: 1, start: row });
  }

  // Each level must also be seen on the other's side of the step, unless that side is over too soon to tell.
  return [true, false].every((isNew) => {
    const ofLevel = stays.filter((stay) => stay.isNew === isNew);
    if (ofLevel.filter(({ rows }) => rows > 1).length < HABIT) return false;
    const isAtHome = ({ start }: { start: number }): boolean => start >= index === isNew;
    const longest = (some: typeof stays): number => Math.max(0, ...some.map(({ rows }) => rows));
    const away = ofLevel.filter((stay) => !isAtHome(stay));
    const rowsAway = isNew ? index : values.length - index;
    return rowsAway < 20 || (away.length >= 2 && longest(ofLevel.filter(isAtHome)) <= 6 * longest(away));
  });
}
