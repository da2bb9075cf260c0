// Columns of numbers that say which run a row is, and measure nothing.
import { readCell } from './cells.js';
import { readOrdinals, trendOf } from './ordinals.js';

const SURELY_AN_ID =
  /^(?:#|№|no|nr|num|number|id|pid|pr|mr|pull|pull request|issue|unnamed \d+|year|month|day|week|seed)$|^(?:pr|mr|pull request|run|build|job|commit) (?:#|no|nr|num|number|attempt)$|^(?!(?:get|set|find|parse|make|new|gen|generate|create|lookup|next|by) )(?:\w+|\w+ (?:run|build|job)) id$/;
/** These may also name a benchmark, such as the time of a build. */
const PERHAPS_AN_ID =
  /(?:^| )(?:build|run|job|pipeline|workflow|attempt|rev|revision|change|changelist|cl|push|position|seq|sequence|index|idx|row|number|id|#)s?$|^column \d+$/;
const VERSION_NAME = /(?:^| )(?:version|release|tag|ver)s?$/;
/** Fewer results than this may rise or fall throughout by chance. */
const LEAST_ROWS = 5;

/** In lower case, with spaces between its words: `runId` and `RUN_ID` are `run id`. */
export function wordsOf(name: string): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  return words.match(/[#№]|[\p{L}\d]+/gu)?.join(' ') ?? '';
}

export function namesVersions(name: string): boolean {
  return VERSION_NAME.test(wordsOf(name));
}

export function holdsIds(name: string, cells: string[]): boolean {
  const words = wordsOf(name);
  if (namesVersions(name) && holdsVersions(cells)) return true;
  const isNamed = SURELY_AN_ID.test(words) || PERHAPS_AN_ID.test(words);
  if (!isNamed && Math.abs(Number(cells[1]) - Number(cells[0])) !== 1) return false;
  // A table with gaps, saved by pandas, writes 12 as 12.0.
  const isWhole = (cell: string): boolean => /^\s*#?\d+(?:\.0)?\s*$/.test(cell) || readCell(cell) === null;
  if (!cells.every(isWhole)) return false;
  const numbers = cells.filter((cell) => readCell(cell) !== null).map((cell) => Number(cell.replace('#', '')));
  if (numbers.length === 0) return false;
  if (SURELY_AN_ID.test(words)) return true;
  if (numbers.length < LEAST_ROWS) return false;

  const steps = numbers.slice(1).map((number, row) => number - (numbers[row] ?? 0));
  if (steps.every((step) => step === steps[0] && Math.abs(step) === 1)) return true;
  return PERHAPS_AN_ID.test(words) && (runsOneWay(numbers) || isShuffledCount(numbers));
}

/** Nearly every number is beyond the one before, as noise never has it. */
export function runsOneWay(numbers: number[]): boolean {
  const moves = numbers.slice(1).map((number, row) => Math.sign(number - (numbers[row] ?? 0)));
  const shareOf = (way: number): number => moves.filter((move) => move === way).length / moves.length;
  return numbers.length >= LEAST_ROWS && Math.max(shareOf(1), shareOf(-1)) >= 0.85;
}

/** No number twice, and few gaps. Results that lie so close together repeat. */
export function isShuffledCount(numbers: number[]): boolean {
  const sorted = numbers.toSorted((one, other) => one - other);
  const span = (sorted.at(-1) ?? 0) - (sorted[0] ?? 0) + 1;
  return new Set(numbers).size === numbers.length && span <= 1.5 * numbers.length;
}

/** Versions repeat or run one way, and the times of `--version` do neither. */
function holdsVersions(cells: string[]): boolean {
  if (!cells.every((cell) => /^\s*v?\d[\d.]*(?:[-+]\S+)?\s*$/.test(cell) || readCell(cell) === null)) return false;
  const trend = trendOf(readOrdinals(cells)?.values ?? []);
  return !(Math.abs(trend) < 0.99) || new Set(cells).size <= cells.length / 4;
}
