import type { Result } from '@perfbot/results';
import { formatCount } from './english.js';
import { isChange } from './verdict-words.js';

/** The unit and the decimals that a benchmark's numbers share, so that they compare at a glance. */
export interface Scale {
  unit: string;
  size: number;
  decimals: number;
}

interface Step {
  unit: string;
  size: number;
  from: number;
}

const LARGER_UNITS = new Map<string, Step[]>([
  [
    'ns',
    [
      { unit: 'µs', size: 1e3, from: 1e3 },
      { unit: 'ms', size: 1e6, from: 1e6 },
      { unit: 's', size: 1e9, from: 1e9 },
    ],
  ],
  [
    // People know their allocations to the byte, so bytes stay bytes for as long as they can be read.
    'B',
    [
      { unit: 'KiB', size: 2 ** 10, from: 1e5 },
      { unit: 'MiB', size: 2 ** 20, from: 2 ** 20 },
      { unit: 'GiB', size: 2 ** 30, from: 2 ** 30 },
    ],
  ],
  [
    'B/s',
    [
      { unit: 'kB/s', size: 1e3, from: 1e3 },
      { unit: 'MB/s', size: 1e6, from: 1e6 },
      { unit: 'GB/s', size: 1e9, from: 1e9 },
    ],
  ],
]);

const MAX_DECIMALS = 6;

/** For three significant digits. */
function decimalsFor(value: number, max: number): number {
  return Math.min(max, Math.max(0, 2 - Math.floor(Math.log10(value))));
}

/** The results are of one benchmark and metric. */
export function scaleFor(results: Result[]): Scale {
  const ownUnit = results[0]?.unit ?? '';
  const values = results.flatMap(({ base, head }) => [base ?? 0, head ?? 0]).filter((value) => value > 0);
  const smallest = values.length === 0 ? 1 : Math.min(...values);
  const { unit, size } = LARGER_UNITS.get(ownUnit)?.findLast(({ from }) => smallest >= from) ?? {
    unit: ownUnit,
    size: 1,
  };
  const isWhole = unit !== 'ns' && size === 1 && values.every(Number.isInteger);
  let decimals = isWhole ? 0 : decimalsFor(smallest / size, unit === 'ns' ? 2 : 4);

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
