// What a column that holds no results says about the order of the rows.
import type { Dates } from './dates.js';
import { isShuffledCount, namesVersions, wordsOf } from './identifiers.js';
import { movesOf, type Ordinal, readOrdinals, trendOf } from './ordinals.js';

export interface TextColumn {
  name: string;
  cells: string[];
  dates: Dates | null;
}

/** The most trusted first. A count may be no more than the rows' numbers. */
export const CLUE_KINDS = ['version', 'date', 'build', 'count'] as const;

export interface Clue {
  name: string;
  kind: (typeof CLUE_KINDS)[number];
  values: (Ordinal | null)[];
  /** From 1 for the oldest row first, to -1 for the newest first. */
  trend: number;
  /** False where it tells only the direction. */
  sorts: boolean;
}

const BUILD_NAME = /\b(?:build|run|job|pipeline|workflow|rev|revision|changelist|push|nightly|v)s?\b/;
const PULL_NAME = /\b(?:prs?|mrs?|pull|issue)\b/;
const CYCLE_NAME = /\b(?:hour|day|week|month)\b/;
const AGE_NAME = /\b(?:age|ago)\b/;

export function clueIn({ name, cells, dates }: TextColumn, isLabels: boolean): Clue | null {
  const clue = (kind: Clue['kind'], values: Clue['values'], sorts: boolean, trend = trendOf(values)): Clue | null =>
    Number.isNaN(trend) ? null : { name, kind, values, sorts, trend };
  const times = dates?.order.map((time) => (time === null ? null : [time]));
  if (times) return clue('date', times, true);

  // Further to the right, a column that seldom changes is such as the compiler's version or the machine's number.
  const ordinals = isLabels || new Set(cells).size >= cells.length / 2 ? readOrdinals(cells) : null;
  if (!ordinals) return null;
  const sign = AGE_NAME.test(wordsOf(name)) ? -1 : 1;
  const values = ordinals.values.map((value) => value?.map((number) => sign * number) ?? null);
  const known = values.filter((value) => value !== null);
  const words = wordsOf(`${name} ${cells[values.findIndex(Boolean)]}`.replace(/\d/g, ' '));
  const isDecimal = cells.every((cell) => /^[\d\s]*\.?[\d\s]*$/.test(cell));

  if (ordinals.areVersions && (namesVersions(name) || !isDecimal)) {
    return clue(isLabels ? 'version' : 'count', values, isLabels);
  }
  // Pull requests aren't merged in the order of their numbers.
  if (PULL_NAME.test(words)) return clue('build', values, false);
  const kind = BUILD_NAME.test(words) || namesVersions(name) ? 'build' : 'count';
  const isYearFirst = !ordinals.areVersions && (known[0]?.length ?? 0) > 1;
  if (isYearFirst) return clue(isLabels ? 'date' : 'count', values, true);

  const numbers = known.map(([number = 0]) => number);
  const counts = !ordinals.areVersions && (kind === 'build' || isShuffledCount(numbers));
  if (counts && !CYCLE_NAME.test(words) && !startsAgain(numbers)) return clue(kind, values, true);
  return clue('count', values, false, movesOf(known));
}

/** A count that was reset comes to the same numbers again, or leaps between 1 and a later stretch. */
function startsAgain(numbers: number[]): boolean {
  const stretches = numbers.filter((number, row) => number !== numbers[row - 1]);
  if (new Set(stretches).size < 0.9 * stretches.length) return true;
  const rising = movesOf(stretches.map((number) => [number])) < 0 ? stretches.toReversed() : stretches;
  const drops = rising.flatMap((number, row) => (number < (rising[row - 1] ?? number) ? [number] : []));
  // Two files that were joined the wrong way round leave no gap in the count.
  return drops.length === 1 && [0, 1].includes(drops[0] ?? -1) && rising[0] !== (rising.at(-1) ?? 0) + 1;
}
