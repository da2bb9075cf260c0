import { readCell } from './cells.js';
import { namesVersions, runsOneWay, wordsOf } from './identifiers.js';

const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|UTC|[+-]\d\d:?\d\d)$/;
const IN_DIGITS =
  /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:,?[T ]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s?([ap]m)?)?$/i;
const IN_WORDS =
  /^(?=.*\d\D+\d|[a-z]+ \d{4}$)(?=.*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))[\w ,.:+-]{8,40}$/i;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_-]?(\d\d)(\d\d)(\d\d)?Z?)?$/;
const DATE_NAME = /^(?:(?:run|build|commit|author|committer) )?(?:date|date ?time|time ?stamp)$/;
const STAMP_NAME =
  /^(?:ts|when|day|created|started|finished|\w+ed at|(?:unix|epoch)(?: ?(?:time|epoch|s|ms|sec|seconds|millis))*)$|\btime ?stamp\b/;
const ID_NAME = /\b(?:id|number|run|build|job|commit|sha|hash|rev|revision)\b(?! time)/;
const TIME_NAME = /^(?:(?:run|build|commit|push|start|end) )?time$/;

/** NaN for what is no date. One without a zone is in UTC. */
function timeOf(text: string, isDayFirst: boolean): number {
  if (ISO_WITH_ZONE.test(text)) return Date.parse(text);
  if (IN_WORDS.test(text)) return Date.parse(/\b(?:GMT|UTC)|\s[+-]\d{4}$/.test(text) ? text : `${text} UTC`);
  const [, first, mark, second, third, hour = 0, minute = 0, seconds = 0, half] = IN_DIGITS.exec(text) ?? [];
  // 1.2.10 is a version, and no one writes a month first with points.
  if (!first || (mark === '.' && first.length < 4 && second?.length !== 2 && third?.length !== 4)) return Number.NaN;
  const parts =
    first.length === 4
      ? [first, second, third]
      : isDayFirst || mark === '.'
        ? [third, second, first]
        : [third, first, second];
  const [year = 0, month = 0, day = 0] = parts.map(Number);
  if (month < 1 || month > 12 || day < 1 || day > 31) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return Date.UTC(year < 100 ? 2000 + year : year, month - 1, day, hours, Number(minute), Number(seconds));
}

/** A spreadsheet's count of days, `20240301`, `20240301120000`, or Unix time. */
function timeOfCount(text: string): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00'] = COMPACT.exec(text) ?? [];
  const compact = year ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`) : Number.NaN;
  const count = countOf(text);
  if (count > 30_000 && count < 80_000) return Math.round((count - 25_569) * 86_400) * 1000;
  return compact || unixTimeOf(text);
}

/** From seconds, milliseconds, microseconds or nanoseconds. */
function unixTimeOf(text: string): number {
  const times = [1e3, 1, 1e-3, 1e-6].map((milliseconds) => Math.round(countOf(text) * milliseconds));
  return times.find((time) => time > 5e11 && time < 5e12) ?? Number.NaN;
}

function countOf(text: string): number {
  return /^\d+([.,]\d+)?(e\+?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
}

export interface Dates {
  /** Null for a row that has none, and for all when the day can't be told from the month. */
  times: (number | null)[];
  /** What to order the rows by. */
  order: (number | null)[];
}

/** Null unless these cells are dates. */
export function readDates(name: string, cells: string[], isLabels = false): Dates | null {
  if (namesVersions(name)) return null;
  const texts = cells.map((cell) => cell.trim());
  const timeOfNumber = numberReader(wordsOf(name), texts, isLabels);
  const read = (text: string, isDayFirst: boolean): number => timeOfNumber(text) || timeOf(text, isDayFirst);
  const isDate = (text: string): boolean => [true, false].some((isDayFirst) => !Number.isNaN(read(text, isDayFirst)));
  const isAbsent = (text: string): boolean => readCell(text) === null;
  // Most columns are none, and show it at once.
  const sample = texts.slice(0, 20).filter((text) => !isAbsent(text));
  if (sample.length > 0 && !sample.some(isDate)) return null;

  const dated = texts.map((text) => (isDate(text) ? text : null));
  const strays = texts.filter((text, row) => dated[row] === null && !isAbsent(text)).length;
  if (strays > texts.length / 10) return null;
  const [best, other] = [true, false]
    .map((isDayFirst) => dated.map((text) => (text === null ? null : read(text, isDayFirst))))
    .filter((times) => times.some((time) => time !== null) && !times.some(Number.isNaN))
    .map((times) => {
      const known = times.filter((time) => time !== null);
      const moves = known.slice(1).map((time, row) => Math.sign(time - (known[row] ?? 0)));
      const [later, earlier] = [1, -1].map((way) => moves.filter((move) => move === way).length) as [number, number];
      return { times, disorder: Math.min(later, earlier), isNewestFirst: earlier > later };
    })
    .sort((one, other) => one.disorder - other.disorder);
  if (!best) return null;
  const isInDoubt = other?.disorder === best.disorder && other.times.some((time, row) => time !== best.times[row]);
  if (!isInDoubt) return { times: best.times, order: best.times };
  const none = texts.map(() => null);
  const direction = texts.map((_, row) => (best.isNewestFirst ? -row : row));
  return { times: none, order: best.isNewestFirst === other.isNewestFirst ? direction : none };
}

/** A number is a date only where the heading says so. Under `time`, it may as well be 1.7 s in nanoseconds. */
function numberReader(words: string, texts: string[], isLabels: boolean): (text: string) => number {
  if (DATE_NAME.test(words)) return timeOfCount;
  if (STAMP_NAME.test(words) || (isLabels && !ID_NAME.test(words))) return unixTimeOf;
  const counts = TIME_NAME.test(words) ? texts.map(countOf).filter(Number.isFinite) : [];
  return runsOneWay(counts) || (counts[0] ?? 0) > 1e12 ? unixTimeOf : () => Number.NaN;
}
