// The spellings of units, and how each converts to the one in which two sides are compared.

const TIMES: [nanoseconds: number, spellings: string[]][] = [
  [1e-3, ['ps', 'picosecond']],
  [1, ['ns', 'nsec', 'nanos', 'nanosec', 'nanosecond']],
  // The micro sign, the Greek letter, and the micro sign as two Windows code pages garble it.
  [1e3, ['us', '\u00b5s', '\u03bcs', 'Â\u00b5s', '┬╡s', 'usec', '\u00b5sec', '\u03bcsec']],
  [1e3, ['micros', 'microsec', 'microsecond']],
  [1e6, ['ms', 'msec', 'millis', 'millisec', 'millisecond']],
  [1e9, ['s', 'sec', 'second']],
  [60e9, ['min', 'minute']],
  [3600e9, ['h', 'hr', 'hour']],
  [86400e9, ['day']],
];
const NANOSECONDS = new Map(TIMES.flatMap(([size, names]) => names.map((name) => [name, size] as const)));

const MULTIPLES = new Map([
  ...Object.entries({ k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12 }),
  ...Object.entries({ thousand: 1e3, million: 1e6, billion: 1e9, bn: 1e9 }),
]);
const DATA = /^([kmgt]i?|kilo|mega|giga|tera|kibi|mebi|gibi|tebi)?(b|bytes?|bits?)$/i;
const BARE_SIZE = /^[KMGT]i?$/;
const DATA_RATE = /^((?:[kmgt]i?)?b)ps$/i;
/** Rates that are written with no slash. */
const RATE = /^(?:hz|[fpqrt]ps|iops|flops|rpm)$/i;
/** A prefix is only taken off these, since the M of Messages is none. */
const COUNTED =
  /^(?:op|iter|req|request|elem|element|item|msg|row|line|event|call|cycle|instr|instruction|flop|tok|token|pkt)s?$/i;

export function nanosecondsIn(word: string): number | undefined {
  // Case matters in a symbol (MS is megasamples), but not in a word.
  if (word.length <= 2) return NANOSECONDS.get(word);
  const lower = word.toLowerCase();
  return NANOSECONDS.get(word) ?? NANOSECONDS.get(lower) ?? NANOSECONDS.get(lower.replace(/s$/, ''));
}

/** What the k of 1.2k, or the word in 3 million, multiplies by. */
export const multipleOf = (word: string): number | undefined => MULTIPLES.get(word);

/** For a prefix that starts with k, m, g or t. */
export const powerOf = (base: number, prefix: string): number =>
  prefix === '' ? 1 : base ** ('kmgt'.indexOf(prefix.charAt(0).toLowerCase()) + 1);

export function split(unit: string): [what: string, per: string | undefined] {
  const symbols = unit.replace(DATA_RATE, '$1/s').replace(' per ', '/');
  const slash = symbols.indexOf('/');
  return slash === -1 ? [unit, undefined] : [symbols.slice(0, slash).trim(), symbols.slice(slash + 1).trim()];
}

interface Multiple {
  base: string;
  size: number;
}

/** kB is 1,000 bytes and KiB 1,024. A bare K is 1,024 too, as `ls` and the JVM mean it, except in a rate. */
function dataIn(word: string, isRate: boolean): Multiple | undefined {
  if (BARE_SIZE.test(word) && !(isRate && word.length === 1)) return { base: 'B', size: powerOf(1024, word) };
  const [, prefix = '', symbol] = DATA.exec(word) ?? [];
  if (!symbol) return undefined;
  // People write kb for the size of a file, and Mb/s for the speed of a link.
  const isBits = /^bit/i.test(symbol) || (symbol === 'b' && isRate);
  return { base: isBits ? 'bit' : 'B', size: powerOf(/i$/i.test(prefix) ? 1024 : 1000, prefix) };
}

function countIn(word: string, isRate: boolean): Multiple | undefined {
  if (RATE.test(word)) return { base: word, size: 1 };
  const [first = '', ...others] = word.split(' ');
  const spaced = multipleOf(first);
  if (spaced && (isRate || others.length > 0)) return { base: others.join(' '), size: spaced };
  const [size, base] = [multipleOf(word.charAt(0)), word.slice(1)];
  return size && (COUNTED.test(base) || RATE.test(base)) ? { base, size } : undefined;
}

/** What stands before a unit's slash, as a multiple of ns, B, bit or a plain count. */
export function numeratorOf(unit: string): Multiple | undefined {
  const [what, per = ''] = split(unit);
  const [size, isRate] = [nanosecondsIn(what), nanosecondsIn(per) !== undefined];
  return size ? { base: 'ns', size } : (dataIn(what, isRate) ?? countIn(what, isRate));
}

export function isRate(unit: string): boolean {
  return nanosecondsIn(split(unit)[1] ?? '') !== undefined || RATE.test(numeratorOf(unit)?.base ?? '');
}

/** Whether a word that may also be prose is a unit. A lone b or h is too short to tell. */
export function isKnownUnit(unit: string): boolean {
  return !/^[bh]$/.test(unit) && (numeratorOf(unit) !== undefined || isRate(unit));
}

/** Times in ns, sizes in B and rates by the second, so that two sides compare whichever units they chose. */
export function inCommonUnit(value: number, unit: string): { value: number; unit: string } {
  if (unit === 'ns') return { value, unit };
  const [what, per] = split(unit);
  const { base, size } = numeratorOf(unit) ?? { base: what, size: 1 };
  const perNanoseconds = nanosecondsIn(per ?? '');
  const bottom = perNanoseconds ? 's' : per;
  // A time is always that of one operation.
  const isPlain = bottom === undefined || (base === 'ns' && /^(op|iter)/.test(bottom));
  return {
    value: scaled(value, size * (perNanoseconds ? 1e9 / perNanoseconds : 1)),
    unit: isPlain ? base : `${base}/${bottom}`,
  };
}

/** Without the rounding error of the product, so that 1.1 µs is exactly 1100 ns. */
export function scaled(value: number, factor: number): number {
  return factor === 1 ? value : Number((value * factor).toPrecision(15));
}
