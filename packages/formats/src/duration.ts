// Times that are written as several numbers: 1:05.000, 0m1.234s, 1 min 5 s.
import { nanosecondsIn, scaled } from './common-unit.js';

export interface Duration {
  nanoseconds: number;
  /** Of its text. */
  length: number;
}

const [SECOND, MINUTE, HOUR, DAY] = [1e9, 60e9, 3600e9, 86400e9];
// Days come first as `ps`, .NET and Python write them. Maven ends with the unit of the first number.
const CLOCK =
  /^(?:(\d+)(?:[-.]| days?, )(?=\d+:\d\d:))?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)(?![.,:]?\d)(?: ?(h|min|m|s)(?!\p{L}))?/u;
const ISO = /^P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:[.,]\d+)?)S)?(?!\w)/;
const TERM = /(,? (?:and )?|:|)(\d+(?:[.,]\d+)?)(?: ?(\p{L}+))?/uy;

/** A lone m or d is a time only where one is expected. */
export function timeUnitOf(word: string): number | undefined {
  return word === 'm' ? MINUTE : word === 'd' ? DAY : nanosecondsIn(word);
}

/** No number here reaches a thousand with a separator, so a comma is a decimal one. */
const term = (digits: string | undefined, size: number): number => scaled(Number(digits?.replace(',', '.') ?? 0), size);

/** The duration that the text starts with, if any. `unit` is the one that is expected. */
export function durationAt(text: string, unit = ''): Duration | null {
  const clock = CLOCK.exec(text);
  const [whole, days, hours, minutes, seconds, written] = clock ?? ISO.exec(text) ?? [];
  if (whole === undefined) return termsAt(text);
  const isInHours = clock && !hours && nanosecondsIn(written ?? unit) === HOUR;
  const total = term(days, DAY) + term(hours, HOUR) + term(minutes, MINUTE) + term(seconds, SECOND);
  return { nanoseconds: isInHours ? total * 60 : total, length: whole.length };
}

/** Whole numbers in ever smaller units, and a last one that may have a fraction. */
function termsAt(text: string): Duration | null {
  const duration = { nanoseconds: 0, length: 0 };
  let [terms, above] = [0, Number.POSITIVE_INFINITY];
  TERM.lastIndex = 0;
  for (let match = TERM.exec(text); match; match = TERM.exec(text)) {
    const [whole, gap = '', digits = '', word = ''] = match;
    const own = timeUnitOf(word);
    // The seconds of 1m30 and the minutes of 1h30 go without saying.
    const size = own ?? (gap === '' && [MINUTE, HOUR].includes(above) ? above / 60 : undefined);
    if (size === undefined || size >= above || term(digits, size) > above || (terms === 0 && gap !== '')) break;
    duration.nanoseconds += term(digits, size);
    duration.length += own ? whole.length : digits.length;
    [terms, above] = [terms + 1, size];
    if (!own || size < SECOND || /[.,]/.test(digits)) break;
  }
  return terms > 1 ? duration : null;
}
