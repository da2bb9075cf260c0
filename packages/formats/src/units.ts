import type { Amount, Measure } from './format.js';
import type { Direction } from './reading.js';

const SPELLINGS: [nanoseconds: number, spellings: string[]][] = [
  [1e-3, ['ps', 'picosecond']],
  [1, ['ns', 'nsec', 'nanos', 'nanosecond']],
  // The micro sign, the Greek letter, and the micro sign as two Windows code pages garble it.
  [1e3, ['us', '\u00b5s', '\u03bcs', 'Â\u00b5s', '┬╡s', 'usec', '\u00b5sec', '\u03bcsec', 'micros', 'microsecond']],
  [1e6, ['ms', 'msec', 'millis', 'millisecond']],
  [1e9, ['s', 'sec', 'second']],
  [60e9, ['min', 'minute']],
  [3600e9, ['hr', 'hour']],
  [86400e9, ['day']],
];
const NANOSECONDS = new Map(SPELLINGS.flatMap(([size, names]) => names.map((name) => [name, size] as const)));
const OPERATION = /^(?:op|iter|iteration|operation)s?$/i;

export function nanosecondsIn(word: string): number | undefined {
  // Case matters in a symbol (MS is megasamples), but not in a word.
  return NANOSECONDS.get(word) ?? (word.length > 2 ? NANOSECONDS.get(word.toLowerCase().replace(/s$/, '')) : undefined);
}

export function split(unit: string): [what: string, per: string | undefined] {
  const symbols = unit.replace(' per ', '/');
  const slash = symbols.indexOf('/');
  return slash === -1 ? [unit, undefined] : [symbols.slice(0, slash).trim(), symbols.slice(slash + 1).trim()];
}

/** For a time, or a count of operations in a time: the nanoseconds in that time. */
function timeScale(unit: string): { size: number; isRate: boolean } | null {
  const [what, per] = split(unit);
  const isRate = OPERATION.test(what);
  if (!isRate && per !== undefined && !OPERATION.test(per)) return null;
  const size = nanosecondsIn(isRate ? (per ?? '') : what);
  return size === undefined ? null : { size, isRate };
}

/** A time and a cost of one operation should be small, and a rate should be big. */
export function directionOf(unit: string): Direction {
  const [what, per = ''] = split(unit);
  if (nanosecondsIn(what) !== undefined) return 'smaller';
  if (nanosecondsIn(per) !== undefined) return 'bigger';
  return OPERATION.test(per) ? 'smaller' : null;
}

export function measure(metric: string, amount: Amount, unit: string, direction = directionOf(unit)): Measure {
  return { metric, amount, unit, direction };
}

/** For a number that has only its unit to be named by. */
export function metricOf(unit: string): string {
  return timeScale(unit) ? 'time' : unit || 'value';
}

interface Quantity {
  value: number;
  unit: string;
  direction: Direction;
}

const OPPOSITE = { smaller: 'bigger', bigger: 'smaller' } as const;

/** Times and operations a second become nanoseconds an operation. Other units stay. */
export function inNanoseconds({ value, unit, direction }: Quantity): Quantity {
  const scale = timeScale(unit);
  if (!scale) return { value, unit, direction };
  if (scale.isRate) return { value: scale.size / value, unit: 'ns', direction: direction && OPPOSITE[direction] };
  return { value: scaled(value, scale.size), unit: 'ns', direction };
}

/** Without the rounding error of the product, so that 1.1 µs is exactly 1100 ns. */
export function scaled(value: number, factor: number): number {
  return factor === 1 ? value : Number((value * factor).toPrecision(15));
}
