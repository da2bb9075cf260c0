import { cleanText } from './clean-text.js';
import { inCommonUnit, isKnownUnit } from './common-unit.js';
import { excerpt, FormatError } from './format-error.js';
import { type Notation, notationOf, readNumber } from './notation.js';
import type { Direction } from './reading.js';
import { directionOf } from './units.js';
import { withinTime } from './within-time.js';

export interface PatternOptions {
  /** For a number that the text gives without one. */
  unit?: string;
  decimal?: 'point' | 'comma';
}

export interface Found {
  /** What the group named `part` matched. */
  part: string | null;
  value: number;
  unit: string;
  direction: Direction;
}

const NUMBER_AND_UNIT = /^([-+−]?\.?\d(?:[\d.,'’_ \u00a0\u2009\u202f]{0,60}\d)?(?:[eE][-+]?\d{1,3})?)\s*(\D*)$/;
const LEADING_UNIT = /^\s?([\p{L}]+(?:\/\p{L}+)?)/u;
/** As shells and Go write a longer time: 1m30.5s. */
const HOURS_AND_MINUTES = /^(?:(\d+)h ?)?(\d+)m(?:in)? ?(?=\d)/;
const MAX_PARTS = 10_000;

/**
 * The numbers that a regular expression finds in the lines of a text: the last one, or the last of each part.
 * Throws a `FormatError` where it finds something that is no number.
 */
export function readPattern(text: string, source: string, options: PatternOptions = {}): Found[] {
  const pattern = new RegExp(source, 'd');
  const lines = cleanText(text).split('\n');
  const last = new Map<string | null, RegExpExecArray>();
  withinTime(() => {
    for (const line of lines) {
      const match = pattern.exec(line);
      if (match) last.set(match.groups?.part?.trim() || null, match);
    }
  });
  if (last.size > MAX_PARTS) throw new FormatError(`It has more than ${MAX_PARTS.toLocaleString('en')} parts.`);
  const amounts = [...last].map(([part, match]) => ({ part, ...amountIn(match, options) }));
  const notation = options.decimal ? STATED[options.decimal] : notationOf(amounts.map(({ digits }) => digits));
  return amounts.map(({ part, digits, unit, moreSeconds }) => {
    const common = inCommonUnit(numberOf(digits, notation), unit);
    return { part, unit: common.unit, value: common.value + moreSeconds * 1e9, direction: directionOf(unit) };
  });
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

function amountIn(
  match: RegExpExecArray,
  options: PatternOptions,
): { digits: string; unit: string; moreSeconds: number } {
  const named = match.indices?.groups ?? {};
  const isOther = (span: [number, number] | undefined): boolean => !span || span === named.part || span === named.unit;
  const [start, end] = named.value ?? match.indices?.slice(1).find((span) => !isOther(span)) ?? [0, 0];
  const found = match.input.slice(start, end).trim();
  const [long = '', hours = 0, minutes = 0] = HOURS_AND_MINUTES.exec(found) ?? [];
  const [, digits, written] = NUMBER_AND_UNIT.exec(found.slice(long.length)) ?? [];
  if (digits === undefined) throw new FormatError(`The pattern found "${excerpt(found)}", which is no number.`);

  const inGroup = match.groups?.unit?.trim() || LEADING_UNIT.exec(written ?? '')?.[1];
  const following = LEADING_UNIT.exec(match.input.slice(end))?.[1] ?? '';
  // The text knows best where it changes its unit with the size, but the next word may also be prose.
  const unit = (inGroup && isKnownUnit(inGroup) ? inGroup : isKnownUnit(following) && following) || options.unit;
  return { digits, unit: unit ?? inGroup ?? '', moreSeconds: Number(hours) * 3600 + Number(minutes) * 60 };
}
