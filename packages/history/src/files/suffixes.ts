import { inCommonUnit } from '@perfbot/formats/quantities';
import type { NumberCell } from './cells.js';

const SUFFIXED = /^([kKMGT])(?: (.+)|(\/.+|(?:ops|req|rps|qps).*))?$/;
const NAME_OF_A_SIZE = /size|mem(?!c|s)|rss|heap|bytes|disk/i;
const NAME_OF_A_COUNT = /ops|req|[rqt]ps|rate|\bper\b|_per_|\/s|throughput|count|instructions|cycles|score/i;

/** A column's cells with `1.2k` as 1200. In a column of sizes, `1.2K` is in bytes, as `ls -h` writes them. */
export function withoutSuffixes(cells: (NumberCell | null)[], name: string, unit: string): (NumberCell | null)[] {
  if (!cells.some((cell) => cell?.unit)) return cells;
  const units = [...new Set(cells.flatMap((cell) => cell?.unit ?? []))];
  if (!units.some((one) => SUFFIXED.test(one))) return cells;
  const holdsSizes = areSizes(units, name, unit);
  return cells.map((cell) => {
    if (cell === null) return null;
    const [, suffix, apart, joined] = SUFFIXED.exec(cell.unit) ?? [];
    const rest = apart ?? joined ?? '';
    if (!suffix) return holdsSizes && cell.unit === '' && unit === '' ? { ...cell, unit: 'B' } : cell;
    if (holdsSizes && rest === '') return { ...cell, unit: suffix.toUpperCase() };
    const exponent = 3 * ('KMGT'.indexOf(suffix.toUpperCase()) + 1);
    const times = (value: number): number => Number((value * 10 ** exponent).toPrecision(15));
    return { point: times(cell.point), comma: times(cell.comma), unit: rest };
  });
}

function areSizes(units: string[], name: string, headingUnit: string): boolean {
  const stated = headingUnit || units.find((unit) => unit.length > 1 || unit === 'B');
  if (stated) return inCommonUnit(1, stated).unit === 'B';
  if (NAME_OF_A_COUNT.test(name)) return false;
  return NAME_OF_A_SIZE.test(name) || !(units.includes('') || units.includes('k'));
}
