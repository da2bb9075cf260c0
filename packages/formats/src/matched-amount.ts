// The amount that a pattern's group points at. It is read whole, even where the group holds only a part of it.
import { isKnownUnit } from './common-unit.js';
import { readings } from './decimal-notation.js';
import { excerpt, FormatError, refuseLostBytes } from './format-error.js';
import { amountAt, MAX_LENGTH, suffixAt, type WrittenAmount } from './written-amount.js';

export interface PatternOptions {
  /** For a number that the text gives without one. */
  unit?: string;
  decimal?: 'point' | 'comma';
}

export interface MatchedAmount {
  /** As the line has it. */
  text: string;
  /** The line up to it. */
  label: string;
  digits: string;
  factor: number;
  unit: string;
  /** A word after the number that is not understood, and so must be the same wherever the number is compared. */
  suffix: string;
}

type Span = [start: number, end: number];

const SEPARATOR = /[.,:'’_\s]/;
/** These end a time, even where the pattern asks for their colon, as `.*:(.+)` does by chance. */
const CLOCK_SECONDS = /^:[0-5]\d\.\d/;
/** The word after a group is mostly prose, unless it has a prefix or a slash, or is one letter. */
const LIKE_A_UNIT = /^[kKMGT]|\/|^.$/;
/** What may follow an amount within its group: words, a spread, or a remark in brackets. */
const REMARK = /^\D*(?:$|±|\+\/?-|\s[([])/;

/** Throws a `FormatError` that quotes the text, where that is no amount or is in doubt. */
export function matchedAmount(match: RegExpExecArray, pattern: RegExp, options: PatternOptions): MatchedAmount {
  const line = match.input;
  const group = groupOf(match);
  const found = line.slice(...group);
  const unitSpan = match.indices?.groups?.unit;
  // A unit that stands elsewhere on the line, as in `time (ms): 5`, is the expected one.
  const isApart = unitSpan && (unitSpan[0] < group[0] || line.slice(group[1], unitSpan[0]).trim() !== '');
  const apart = isApart ? line.slice(...unitSpan).trim() : '';
  const expected = isKnownUnit(apart) ? apart : (options.unit ?? apart);

  const [low, high] = boundsOf(match, group, pattern);
  const { start, amount } = amountAround(line.slice(0, high), low, group[0], expected);
  if (!amount) throw new FormatError(`The pattern found "${excerpt(found)}", which is no number.`);
  const end = start + amount.length;
  refuseLostBytes(line.slice(Math.max(0, start - 1), end + 2) + apart);
  const suffix =
    amount.nanoseconds === undefined
      ? suffixAt(line.slice(end, Math.min(high, end + MAX_LENGTH)), expected)
      : undefined;
  const text = `${line.slice(start, end)}${/^\s*[\p{L}/%]*/u.exec(line.slice(end, end + MAX_LENGTH))?.[0]}`.trim();
  if (!REMARK.test(line.slice(end, Math.max(end, group[1])).slice(0, MAX_LENGTH))) {
    throw new FormatError(`The pattern found "${excerpt(found)}", which is no number.`);
  }
  const label = line.slice(Math.max(0, start - MAX_LENGTH), start);
  if (suffix === undefined)
    return { text, label, digits: '1', factor: amount.nanoseconds ?? 0, unit: 'ns', suffix: '' };

  // A comma or a space may also stand between two numbers.
  const outside = line.slice(start, Math.max(start, group[0])) + line.slice(Math.min(end, group[1]), end);
  if (outside.includes(' ') || (outside.includes(',') && !options.decimal)) {
    throw new FormatError(
      `The pattern found "${excerpt(found)}" in "${amount.digits}", which may be one number. Take all of it into the group, or put the separator in the pattern.`,
    );
  }
  if (suffix === null) throw unreadable(text, expected);

  const understood = end + suffix.length;
  const isInGroup = understood < group[1] || (unitSpan !== undefined && !isApart && understood < unitSpan[1]);
  const isJoined = /\S/.test(line.charAt(understood));
  const isInPattern = !isInGroup && understood < match.index + match[0].length;
  const word = isInGroup || isJoined || LIKE_A_UNIT.test(suffix.unknown) ? suffix.unknown : '';
  if (isJoined && /^\p{L}{1,2}$/u.test(word) && isKnownUnit(expected) && !isInPattern) throw unreadable(text, expected);
  const unit = suffix.unit ?? (expected || (isInGroup ? word : ''));
  const unknown = [word, apart].find((one) => one !== '' && one !== unit && !isKnownUnit(one)) ?? '';
  return { text, label, digits: amount.digits, factor: suffix.factor, unit, suffix: unknown };
}

function unreadable(text: string, unit: string): FormatError {
  return new FormatError(`The pattern found "${excerpt(text)}", whose suffix has no sure meaning for ${unit}.`);
}

/** The group named `value`, or else the first with no other job. Without the space around it. */
function groupOf(match: RegExpExecArray): Span {
  const named = match.indices?.groups ?? {};
  const isOther = (span: Span | undefined): boolean => !span || span === named.part || span === named.unit;
  const [start, end] = named.value ?? match.indices?.slice(1).find((span) => !isOther(span)) ?? [0, 0];
  const text = match.input.slice(start, end);
  const from = end - text.trimStart().length;
  return [from, from + text.trim().length];
}

/** How far the amount may reach: up to the part's name, and to a separator that the pattern asks for. */
function boundsOf(match: RegExpExecArray, [start, end]: Span, pattern: RegExp): Span {
  const line = match.input;
  const isAskedFor = (index: number): boolean => {
    const other = pattern.exec(`${line.slice(0, index)}#${line.slice(index + 1)}`);
    return other === null || groupOf(other)[0] !== start;
  };
  const divides = (index: number): boolean =>
    SEPARATOR.test(line.charAt(index)) &&
    !CLOCK_SECONDS.test(line.slice(index, index + 5)) &&
    /^\d.\d$/.test(line.slice(index - 1, index + 2)) &&
    isAskedFor(index);
  const hasOwnDash = /[-+−]/.test(line.charAt(start - 1)) && isAskedFor(start - 1);
  const [partStart = line.length, partEnd = 0] = match.indices?.groups?.part ?? [];
  return [
    start === end || hasOwnDash || divides(start - 1)
      ? start
      : Math.max(start - MAX_LENGTH, partEnd <= start ? partEnd : 0),
    start === end || divides(end) ? end : partStart >= end ? partStart : line.length,
  ];
}

/** The amount that starts first, of those that cover this place. */
function amountAround(
  line: string,
  low: number,
  place: number,
  expected: string,
): { start: number; amount: WrittenAmount | null } {
  for (let start = low; start < place; start++) {
    // Digits that follow a letter are still one number, but anything more there belongs to a name.
    const before = line.slice(Math.max(0, start - 2), start);
    if (/(?:[\p{L}\d]|\d[.,:]|\w-)$/u.test(before) && !/^\d+$/.test(line.slice(start, place + 1))) continue;
    const amount = amountAt(line.slice(start, start + MAX_LENGTH), expected);
    if (amount && start + amount.length > place && isWellFormed(amount)) return { start, amount };
  }
  return { start: place, amount: amountAt(line.slice(place, place + MAX_LENGTH), expected) };
}

function isWellFormed({ digits, nanoseconds }: WrittenAmount): boolean {
  return nanoseconds !== undefined || Object.values(readings(digits)).some(Number.isFinite);
}
