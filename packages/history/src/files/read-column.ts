import { excerpt, FormatError, inCommonUnit } from '@perfbot/formats/quantities';
import type { NumberCell } from './cells.js';
import { withoutSuffixes } from './suffixes.js';

export type Decimal = 'point' | 'comma';

export interface RawColumn {
  name: string;
  /** From the heading, or empty. */
  unit: string;
  cells: (NumberCell | null)[];
  /** The place and the text of a cell, for a message. */
  quote: (row: number) => string;
}

export interface Notation {
  /** What the user has said. */
  given: Decimal | undefined;
  /** What the whole file shows. */
  shown: Decimal | undefined;
  delimiter: string;
  /** Only ratios are wanted, so a whole column may be a thousand times off. */
  isScaleFree: boolean;
}

/** The one decimal sign that some of these numbers need, and none rules out. */
export function decimalShownBy(columns: RawColumn[]): Decimal | undefined {
  const needs = (other: Decimal): boolean =>
    columns.some(({ cells }) => cells.some((cell) => cell !== null && Number.isNaN(cell[other])));
  const [point, comma] = [needs('comma'), needs('point')];
  return point === comma ? undefined : point ? 'point' : 'comma';
}

/** The column's numbers, in one unit. */
export function readColumn(
  column: RawColumn,
  notation: Notation,
  warn: (warning: string) => void,
): { unit: string; values: (number | null)[] } {
  const { quote } = column;
  const cells = withoutSuffixes(column.cells, column.name, column.unit);
  const decimal = decimalOf(column, notation, warn);
  const values = cells.map((cell, row) => {
    if (cell === null) return null;
    if (!Number.isNaN(cell[decimal])) return cell[decimal];
    if (notation.given) throw new FormatError(`${quote(row)} is not a number with a decimal ${decimal}.`);
    return cell[decimal === 'point' ? 'comma' : 'point'];
  });

  const first = cells.findIndex((cell) => cell !== null);
  const unitAt = (row: number): string => cells[row]?.unit || column.unit;
  if (cells.every((cell, row) => cell === null || unitAt(row) === unitAt(first)))
    return { unit: unitAt(first), values };
  const { unit } = inCommonUnit(1, unitAt(first));
  const converted = values.map((value, row) => {
    const common = value === null ? null : inCommonUnit(value, unitAt(row));
    if (!common || common.unit === unit) return common?.value ?? null;
    throw new FormatError(`${quote(row)} is in another unit than ${quote(first).replace('Line', 'line')}.`);
  });
  return { unit, values: converted };
}

function decimalOf(column: RawColumn, notation: Notation, warn: (warning: string) => void): Decimal {
  const { cells, name, quote } = column;
  const { given, shown, delimiter, isScaleFree } = notation;
  const isInDoubt = (cell: NumberCell | null): boolean => cell !== null && Math.abs(cell.point - cell.comma) > 0;
  const row = cells.findIndex(isInDoubt);
  const doubtful = cells[row];
  const known = given ?? decimalShownBy([column]) ?? shown;
  if (known || !doubtful) return known ?? 'point';

  const hasPoint = (cell: NumberCell): boolean => Math.abs(cell.point) < Math.abs(cell.comma);
  const isAlike = (cell: NumberCell | null): boolean =>
    !cell || (isInDoubt(cell) && hasPoint(cell) === hasPoint(doubtful));
  const isUniform = cells.every(isAlike);
  const hasOnlyPoints = cells.every(
    (cell) => !cell || !(Number.isNaN(cell.point) || (isInDoubt(cell) && !hasPoint(cell))),
  );
  // No spreadsheet that groups digits with points also separates cells with commas.
  if (hasOnlyPoints && (delimiter === ',' || (delimiter !== ';' && isUniform))) return 'point';

  const doubt = `${quote(row)} could be ${doubtful.point} or ${doubtful.comma}`;
  if (!(isScaleFree && isUniform))
    throw new FormatError(`${doubt}. Say which with --decimal point or --decimal comma.`);
  const guess = delimiter === ';' && !hasPoint(doubtful) ? 'comma' : 'point';
  warn(`${doubt}. It was read as ${doubtful[guess]}. The changes of ${excerpt(name)} are the same either way.`);
  return guess;
}
