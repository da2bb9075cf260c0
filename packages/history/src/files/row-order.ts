// Which way time runs through a table's rows.
import { excerpt } from '@perfbot/formats/quantities';
import { CLUE_KINDS, type Clue, clueIn, type TextColumn } from './order-clues.js';
import { compareOrdinals, type Ordinal } from './ordinals.js';

const CLEAR_TREND = 0.6;
const NEARLY_IN_ORDER = 0.9;

/** The rows' indexes, oldest first. `columns` are those that hold no results, and the labels come first. */
export function orderRows(columns: TextColumn[], warn: (warning: string) => void): number[] {
  const rows = columns[0]?.cells.map((_, row) => row) ?? [];
  const clues = columns
    .flatMap((column, index) => clueIn(column, index === 0) ?? [])
    .sort((one, other) => CLUE_KINDS.indexOf(one.kind) - CLUE_KINDS.indexOf(other.kind));
  const best = clues.find(({ sorts, trend }) => sorts || Math.abs(trend) >= CLEAR_TREND);
  const by = ({ name }: Clue): string => `By ${excerpt(name, 80)}, the rows`;
  if (!best) {
    if (clues[0]) warn(`${by(clues[0])} are in no order. They were read from the top, as the oldest first.`);
    return rows;
  }

  if (best.trend < 0) rows.reverse();
  const tieBreakers = clues.filter(({ kind, sorts }) => sorts && kind !== 'count');
  const sorted = best.sorts && !isNearEnough(best, clues, columns) ? sortRows(rows, [best, ...tieBreakers]) : rows;
  if (sorted.some((row, at) => row !== rows[at])) {
    warn(`${by(best)} are out of order, so they were sorted and counted from the oldest.`);
  } else if (best.trend < 0) {
    warn(`${by(best)} run from the newest to the oldest, so they were read and counted from the bottom.`);
  }
  return sorted;
}

/** An export is in git's order, whatever its dates say. But no branch's dates fall from each commit to the next. */
export function isTurnedExport(times: (number | null)[]): boolean {
  const known = times.filter((time) => time !== null);
  return (
    known.length >= 10 && known.slice(1).every((time, row) => time <= (known[row] ?? 0)) && new Set(known).size >= 10
  );
}

/** A rebase keeps a commit's date, and a build may be measured again. So rows in their true order have dates nearly so. */
function isNearEnough({ kind, trend }: Clue, clues: Clue[], columns: TextColumn[]): boolean {
  if (kind !== 'date') return false;
  const buildsAgree = clues.some((clue) => clue.kind === 'build' && clue.trend * Math.sign(trend) > 0.9999);
  if (buildsAgree) return Math.abs(trend) >= CLEAR_TREND;
  const areCommits = ({ name, cells }: TextColumn): boolean =>
    /commit|sha|hash/i.test(name) || cells.every((cell) => /^[\da-f]{7,}$/.test(cell));
  return Math.abs(trend) >= NEARLY_IN_ORDER && columns.some((column) => !column.dates && areCommits(column));
}

function sortRows(rows: number[], clues: Clue[]): number[] {
  const keys = clues.map(({ values }) => withoutGaps(values, rows));
  return rows.toSorted((one, other) =>
    keys.reduce((order, key) => order || compareOrdinals(key[one] ?? [], key[other] ?? []), 0),
  );
}

/** A row with no value stays after the row before it. */
function withoutGaps(values: (Ordinal | null)[], rows: number[]): Ordinal[] {
  const filled: Ordinal[] = [];
  let last = values[rows.find((row) => values[row]) ?? 0] ?? [];
  for (const row of rows) {
    last = values[row] ?? last;
    filled[row] = last;
  }
  return filled;
}
