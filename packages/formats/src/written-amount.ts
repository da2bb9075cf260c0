// An amount as programs print it for people: 1.20k, 940 Mbps, 1m5s.
import { inCommonUnit, isKnownUnit, multipleOf, numeratorOf, powerOf, scaled, split } from './common-unit.js';
import { notationOf, readNumber } from './decimal-notation.js';
import { durationAt, timeUnitOf } from './duration.js';

export interface WrittenAmount {
  /** The number, up to any suffix. */
  digits: string;
  /** Of the number's text, or of all of a duration's. */
  length: number;
  /** Set for a duration, which has no suffix left. */
  nanoseconds?: number;
}

/** What follows a number makes of it. */
export interface Suffix {
  /** What to multiply the number by, to have it in the unit. */
  factor: number;
  /** Null where the text names none that is known. */
  unit: string | null;
  /** Of the text that was understood. */
  length: number;
  /** The word after that, which is prose or an unknown unit. */
  unknown: string;
}

/** No amount is longer. */
export const MAX_LENGTH = 100;
const NUMBER =
  /^[-+−]?(?=\.?\d)(?:\d{1,3}(?: \d{3}(?!\d))+|\d*)(?:[.,'’_\u00a0\u2009\u202f]\d+)*(?:[eE][-+]?\d{1,3}(?!\d))?/;
const UNIT = String.raw`(?:[\p{L}#]*(?:\/| per )\p{L}+|\p{L}+|%)`;
// After a space, a word that goes on, as in `min=3` or `s3.txt`, is the next thing on the line.
const WORD = new RegExp(String.raw`^(?:${UNIT}|\s+[[(]?${UNIT}(?![\p{L}\d=]|[.:/]\w))`, 'u');
const NO_SUFFIX = { factor: 1, unit: null, length: 0, unknown: '' };

/** The amount that the text starts with, if any. `expected` is the unit of a number that has none. */
export function amountAt(text: string, expected = ''): WrittenAmount | null {
  const duration = durationAt(text, expected);
  if (duration) return { digits: '', ...duration };
  const digits = NUMBER.exec(text)?.[0];
  return digits ? { digits, length: digits.length } : null;
}

function wordAt(text: string): { word: string; length: number } {
  const [found = ''] = WORD.exec(text) ?? [];
  return { word: found.replace(/^\s+[[(]?/, ''), length: found.length };
}

/** Reads the text after a number. Null where it can be read in two ways. */
export function suffixAt(text: string, expected = ''): Suffix | null {
  const { word, length } = wordAt(text);
  const isTime = numeratorOf(expected)?.base === 'ns';
  const isSize = numeratorOf(expected)?.base === 'B';
  const isJoinedLetter = expected === '' && length === 1;
  if (multipleOf(word) || (isSize && /^[mg]$/.test(word))) return multipleAt(text, expected);
  // Minutes and bytes, or a million and a billion.
  if (/^[mBb]$/.test(word) && isKnownUnit(expected) && !(word === 'm' ? isTime : isSize)) return null;
  if (/^[mhd]$/.test(word) && (isTime || isJoinedLetter)) {
    return { ...NO_SUFFIX, factor: timeUnitOf(word) ?? 1, unit: withDenominator('ns', expected), length };
  }
  if (isKnownUnit(word) || (word === 'b' && (isSize || isJoinedLetter)))
    return { ...NO_SUFFIX, unit: withDenominator(word, expected), length };
  const multiple = word.slice(1) === expected && multipleOf(word.charAt(0));
  if (multiple || word === expected) return { ...NO_SUFFIX, factor: multiple || 1, length };
  return { ...NO_SUFFIX, unknown: word };
}

/** A bare prefix, as in 1.20k, which multiplies the unit after it, or else the expected one. */
function multipleAt(text: string, expected: string): Suffix | null {
  const { word, length } = wordAt(text);
  const factor = multipleOf(word) ?? 1;
  const next = wordAt(text.slice(length));
  if (isKnownUnit(next.word) && multipleOf(word) && !multipleOf(next.word)) {
    return { factor, unit: withDenominator(next.word, expected), length: length + next.length, unknown: '' };
  }
  const bare = { factor, unit: null, length, unknown: next.word === expected ? '' : next.word };
  const { base, size = 1 } = numeratorOf(expected) ?? {};
  if (word.length > 1 || base === 'ns') return bare;
  // With a unit that has a prefix of its own, 1.2k could be 1,200 MB or 1.2 kB.
  const isPlainSize = base === 'B' && split(expected)[1] === undefined;
  if (size !== 1 && !(isPlainSize && word !== 'k')) return null;
  return base === 'B' ? { ...bare, factor: powerOf(1024, word), unit: withDenominator('B', expected) } : bare;
}

/** Where B/s is expected, 5MB is 5 MB/s. Where req/s is, 5k/s is 5k req/s. */
function withDenominator(unit: string, expected: string): string {
  const [[what, per], [, expectedPer]] = [split(unit), split(expected)];
  if (expectedPer === undefined) return unit;
  const [expectedBase = ''] = split(inCommonUnit(1, expected).unit);
  if (per === undefined) return numeratorOf(unit)?.base === expectedBase ? `${unit}/${expectedPer}` : unit;
  return what === '' || multipleOf(what) ? `${what} ${expectedBase}/${per}`.trim() : unit;
}

/** A text that holds one amount and nothing else, in its own unit or the expected one. */
export function wholeAmount(text: string, expected: string): { value: number; unit: string } | null {
  const amount = amountAt(text.slice(0, MAX_LENGTH), expected);
  if (!amount) return null;
  const rest = text.slice(amount.length);
  if (amount.nanoseconds !== undefined) return rest === '' ? { value: amount.nanoseconds, unit: 'ns' } : null;
  const suffix = suffixAt(rest.slice(0, MAX_LENGTH), expected);
  const value = readNumber(amount.digits, notationOf([]), false, text);
  if (suffix?.length !== rest.length || Number.isNaN(value)) return null;
  return { value: scaled(value, suffix.factor), unit: suffix.unit ?? expected };
}
