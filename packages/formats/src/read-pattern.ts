import { cleanText } from './clean-text.js';
import { inCommonUnit, isRate, scaled } from './common-unit.js';
import { type Notation, notationOf, readNumber } from './decimal-notation.js';
import { FormatError } from './format-error.js';
import { matchedAmount, type PatternOptions } from './matched-amount.js';
import type { Direction, Naming } from './reading.js';
import { stableNames } from './stable-names.js';
import { uniqueNames } from './unique-names.js';
import { directionOf } from './units.js';
import { withinTime } from './within-time.js';

export interface Found extends Pick<Naming, 'sharedName'> {
  /** What the group named `part` matched. */
  part: string | null;
  value: number;
  unit: string;
  direction: Direction;
  /** The amount as the output has it. */
  text: string;
  /** A word after the number that is not understood. Numbers compare only where it is the same. */
  suffix: string;
}

const MAX_PARTS = 10_000;
/** The last words before a number, as in `Requests/sec:` or `Requests per second:`. */
const LABEL = /([\p{L}/]+(?: per \p{L}+)?)[^\p{L}\d]*$/u;

/**
 * The numbers that a regular expression finds in the lines of a text: the last one, or the last of each part.
 * Throws a `FormatError` where it finds something that is no number.
 */
export function readPattern(
  text: string,
  source: string,
  options: PatternOptions & { checkout?: string } = {},
): Found[] {
  const pattern = new RegExp(source, 'd');
  const lines = cleanText(text).split('\n');
  const amounts = withinTime(() => {
    const last = new Map<string, RegExpExecArray>();
    for (const line of lines) {
      const match = pattern.exec(line);
      if (match) last.set(match.groups?.part?.trim() ?? '', match);
    }
    if (last.size > MAX_PARTS) throw new FormatError(`It has more than ${MAX_PARTS.toLocaleString('en')} parts.`);
    return [...last].map(([part, match]) => ({ part, ...matchedAmount(match, pattern, options) }));
  });
  const notation = options.decimal ? STATED[options.decimal] : notationOf(amounts.map(({ digits }) => digits));
  const parts = amounts.map(({ part }) => part);
  const names = uniqueNames(parts.map(stableNames(parts, options.checkout)));
  return amounts.map(({ digits, factor, unit, label, text, suffix }, index) => ({
    part: names[index]?.name || null,
    sharedName: names[index]?.sharedName,
    ...inCommonUnit(scaled(numberOf(digits, notation), factor), unit),
    direction: directionOf(unit) ?? directionOfLabel(label),
    text,
    suffix,
  }));
}

/** Bigger for words that name a rate, and otherwise null. */
export function directionOfLabel(label: string): Direction {
  const words = LABEL.exec(label.replace(/[_-]per[_-]/, ' per '))?.[1] ?? '';
  return /^(?:throughput|bandwidth)$/i.test(words) ? 'bigger' : isRate(words) ? directionOf(words) : null;
}

const STATED: Record<'point' | 'comma', Notation> = {
  point: { decimalPoint: true, decimalComma: false, pointGroups: false },
  comma: { decimalPoint: false, decimalComma: true, pointGroups: true },
};

function numberOf(digits: string, notation: Notation): number {
  let value: number;
  try {
    value = readNumber(digits, notation, false, '');
  } catch {
    throw new FormatError(`${digits} can be read in two ways. Give the metric decimal: point, or decimal: comma.`);
  }
  if (!Number.isFinite(value)) throw new FormatError(`The pattern found "${digits}", which is no number.`);
  return value;
}
