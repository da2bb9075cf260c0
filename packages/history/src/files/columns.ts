import { excerpt, FormatError, isKnownUnit } from '@perfbot/formats/quantities';
import { unguardCell } from '@perfbot/report/text';
import { readCell } from './cells.js';
import { isFilled } from './csv-rows.js';
import { readDates } from './dates.js';
import type { Layout } from './find-heading.js';
import { holdsIds } from './identifiers.js';
import type { TextColumn } from './order-clues.js';
import type { RawColumn } from './read-column.js';
import { parseHeading } from './series-heading.js';
import { applyUnits, holdsUnits } from './unit-columns.js';

/** These hold no results, even when they hold numbers. */
const NOT_A_SERIES = /^(?:date|timestamp|commit|title|message|subject)$/i;

/** Tells the columns of results from those of dates, ids and text. A column of units goes into the results beside it. */
export function splitColumns(
  { names, units, body }: Layout,
  width: number,
): { results: RawColumn[]; others: TextColumn[] } {
  const results: RawColumn[] = [];
  const others: TextColumn[] = [];
  const unitColumns: { cells: string[]; resultsBefore: number }[] = [];
  for (let column = 1; column < width; column++) {
    const texts = body.map(({ cells }) => cells[column] ?? '');
    if (!isFilled(names[column]) && !texts.some(isFilled)) continue;
    const name = unguardCell(names[column]?.trim() ?? '') || `column ${column + 1}`;
    const quote = (row: number): string =>
      `Line ${body[row]?.line}, ${excerpt(name, 80)}: ${excerpt(texts[row] ?? '', 40)}`;
    const unit = units[column] || unitOf(name);
    const isDeclared = parseHeading(name) !== null;
    const dates = isDeclared ? null : readDates(name, texts);
    const isOther = dates || holdsNoResults(name, texts) || (!isDeclared && unit === '' && holdsIds(name, texts));
    const cells = isOther ? null : numbersOf(texts, quote);
    if (cells) results.push({ name, unit, cells, quote });
    else if (!isOther && holdsUnits(name, texts)) unitColumns.push({ cells: texts, resultsBefore: results.length });
    else others.push({ name, cells: texts, dates });
  }
  const unitsLead = unitColumns[0]?.resultsBefore === 0;
  for (const [index, { cells, resultsBefore }] of unitColumns.entries()) {
    const beside = unitsLead
      ? results.slice(resultsBefore, unitColumns[index + 1]?.resultsBefore)
      : results.slice(unitColumns[index - 1]?.resultsBefore, resultsBefore);
    applyUnits(cells, beside);
  }
  return { results, others };
}

function holdsNoResults(name: string, texts: string[]): boolean {
  // A benchmark may be called hash, and no commit has a fraction or a unit of time.
  if (/^(?:hash|sha)$/i.test(name)) return !texts.some((text) => /\d[.,]\d|\d ?[nµum]?s$/.test(text));
  // `git_sha` now and then holds digits alone, or such as 12345e6.
  const isHash = (text: string): boolean => /^[\da-f]{7,64}$/.test(text) || text === '';
  return NOT_A_SERIES.test(name) || (/[a-df]/.test(texts.join('')) && texts.every(isHash));
}

/** Null for a column of text. A column that is mostly numbers must be all numbers. */
function numbersOf(texts: string[], quote: (row: number) => string): RawColumn['cells'] | null {
  const cells = texts.map(readCell);
  const stray = cells.indexOf(undefined);
  if (stray === -1) return cells as RawColumn['cells'];
  // The end of a hash may pass for a unit.
  const numbers = cells.filter((cell) => cell && (/^k?$/.test(cell.unit) || isKnownUnit(cell.unit))).length;
  if (numbers < cells.filter((cell) => cell !== null).length / 2) return null;
  throw new FormatError(`${quote(stray)} is not a number. Leave the cell empty if there is no result.`);
}

function unitOf(name: string): string {
  const unit = parseHeading(name)?.unit ?? /[([]([^()[\]]+)[)\]]$/.exec(name)?.[1]?.trim() ?? '';
  return parseHeading(name) || isKnownUnit(unit) ? unit : '';
}
