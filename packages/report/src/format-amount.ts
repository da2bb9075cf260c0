import type { Result } from '@perfbot/contracts';
import { formatCount } from './english.js';
import { isChange } from './verdict-words.js';
import { visibleLine } from './visible-text.js';

/** The unit and the decimals that a benchmark's numbers share, so that they compare at a glance. */
export interface Scale {
  unit: string;
  size: number;
  decimals: number;
}

const LARGER_UNITS = [
  { of: 'ns', unit: 'µs', size: 1e3, from: 1e3 },
  { of: 'ns', unit: 'ms', size: 1e6, from: 1e6 },
  { of: 'ns', unit: 's', size: 1e9, from: 1e9 },
  // People know their allocations to the byte, so bytes stay bytes for as long as they can be read.
  { of: 'B', unit: 'KiB', size: 2 ** 10, from: 1e5 },
  { of: 'B', unit: 'MiB', size: 2 ** 20, from: 2 ** 20 },
  { of: 'B', unit: 'GiB', size: 2 ** 30, from: 2 ** 30 },
  { of: 'B/s', unit: 'kB/s', size: 1e3, from: 1e3 },
  { of: 'B/s', unit: 'MB/s', size: 1e6, from: 1e6 },
  { of: 'B/s', unit: 'GB/s', size: 1e9, from: 1e9 },
];

const MAX_DECIMALS = 6;

/** For three significant digits. */
function decimalsFor(value: number, max: number): number {
  return Math.min(max, Math.max(0, 2 - Math.floor(Math.log10(value))));
}

function scaleOf(amounts: number[], ownUnit: string): Scale {
  const values = amounts.filter((value) => value > 0);
  const smallest = values.length === 0 ? 1 : Math.min(...values);
  const { unit = ownUnit, size = 1 } =
    LARGER_UNITS.findLast(({ of, from }) => of === ownUnit && smallest >= from) ?? {};
  const isWhole = unit !== 'ns' && size === 1 && values.every(Number.isInteger);
  return { unit, size, decimals: isWhole ? 0 : decimalsFor(smallest / size, unit === 'ns' ? 2 : 4) };
}

/** Writes amounts in one unit, with the decimals that tell these few apart. */
export function amountFormatter(amounts: number[], unit: string): (amount: number) => string {
  const scale = scaleOf(amounts.map(Math.abs), visibleLine(unit));
  const format = (amount: number): string => formatAmount(amount, scale);
  while (scale.decimals < 2 * MAX_DECIMALS && new Set(amounts.map(format)).size < new Set(amounts).size)
    scale.decimals++;
  return format;
}

/** The results are of one benchmark and metric. */
export function scaleFor(results: Result[]): Scale {
  const amounts = results.flatMap(({ base, head }) => [base ?? 0, head ?? 0]);
  const scale = scaleOf(amounts, results[0]?.unit ?? '');
  const { unit, size } = scale;
  let { decimals } = scale;

  const hidesChange = ({ verdict, base, head }: Result): boolean =>
    isChange(verdict) &&
    base !== null &&
    head !== null &&
    base !== head &&
    (base / size).toFixed(decimals) === (head / size).toFixed(decimals);
  while (decimals < MAX_DECIMALS && results.some(hidesChange)) decimals++;
  return { unit, size, decimals };
}

export function formatAmount(value: number, { unit, size, decimals }: Scale): string {
  const digits = Math.abs(value / size).toFixed(decimals);
  const sign = value < 0 && Number(digits) !== 0 ? '-' : '';
  return `${sign}${digits.replace(/^\d+/, (whole) => formatCount(Number(whole)))} ${unit}`.trimEnd();
}

/** An error is much smaller than its value, so it gets the decimals that show two of its digits. */
export function formatError(error: number, scale: Scale): string {
  const wanted = error > 0 ? decimalsFor((10 * error) / scale.size, 4) : 0;
  return formatAmount(error, { ...scale, decimals: Math.max(scale.decimals, wanted) });
}
