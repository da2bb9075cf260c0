const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|UTC|[+-]\d\d:?\d\d)$/;
const IN_DIGITS =
  /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:,?[T ]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s?([ap]m)?)?$/i;
const IN_WORDS = /^(?=.*\d\D+\d)(?=.*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))[\w ,.:+-]{8,40}$/i;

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

/** A spreadsheet's count of days, or Unix time in seconds or milliseconds. */
function timeOfCount(text: string): number {
  const count = /^\d+([.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
  if (count > 30_000 && count < 80_000) return Math.round((count - 25_569) * 86_400) * 1000;
  if (count > 1e7 && count < 3e7) return Date.parse(text.replace(/^(\d{4})(\d\d)/, '$1-$2-'));
  return count > 5e8 && count < 5e9 ? Math.round(count * 1000) : count > 5e11 && count < 5e12 ? count : Number.NaN;
}

export interface Dates {
  /** Null for a row that has none, and for all when the day can't be told from the month. */
  times: (number | null)[];
  isNewestFirst: boolean;
}

/** Null unless these cells are dates. */
export function readDates(name: string, cells: string[]): Dates | null {
  const mayBeCounts = /^(?:date|timestamp)$/i.test(name.trim());
  const read = (text: string, isDayFirst: boolean): number =>
    (mayBeCounts && timeOfCount(text)) || timeOf(text, isDayFirst);
  const texts = cells.map((cell) => cell.trim());
  const candidates = [true, false]
    .map((isDayFirst) => texts.map((text) => (text === '' ? null : read(text, isDayFirst))))
    .filter((times) => times.some((time) => time !== null) && !times.some(Number.isNaN))
    .map((times) => {
      const known = times.filter((time) => time !== null);
      const moves = known.slice(1).map((time, row) => Math.sign(time - (known[row] ?? 0)));
      const [later, earlier] = [1, -1].map((way) => moves.filter((move) => move === way).length) as [number, number];
      return { times, disorder: Math.min(later, earlier), isNewestFirst: earlier > 4 * later };
    })
    .sort((one, other) => one.disorder - other.disorder);
  const [best, other] = candidates;
  if (!best) return null;
  const isInDoubt = other?.disorder === best.disorder && other.times.some((time, row) => time !== best.times[row]);
  if (!isInDoubt) return best;
  return { times: texts.map(() => null), isNewestFirst: best.isNewestFirst && other.isNewestFirst };
}
