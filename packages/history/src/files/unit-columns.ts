import { isKnownUnit } from '@perfbot/formats/quantities';
import type { RawColumn } from './read-column.js';

const UNITS_NAME = /(?:^|[\W_])units?$/i;
const STATISTIC = /value|mean|median|av(?:era)?g|min|max|score|result|time|duration|error|dev|p\d\d/i;

export function holdsUnits(name: string, cells: string[]): boolean {
  const units = [...new Set(cells.map((cell) => cell.trim()))].filter(Boolean);
  return (
    units.length > 0 && (UNITS_NAME.test(name) || units.every((unit) => /^\D{2,}$/.test(unit) && isKnownUnit(unit)))
  );
}

/** Gives each row's unit to the results beside it. Where some are named as statistics, the others count something else. */
export function applyUnits(units: string[], beside: RawColumn[]): void {
  const bare = beside.filter(({ unit }) => unit === '');
  const statistics = bare.filter(({ name }) => STATISTIC.test(name));
  for (const column of statistics.length > 0 ? statistics : bare) {
    column.cells = column.cells.map(
      (cell, row) => cell && { ...cell, unit: `${cell.unit} ${units[row] ?? ''}`.trim() },
    );
  }
}
