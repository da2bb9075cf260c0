import { excerpt, FormatError, isKnownUnit } from '@perfbot/formats/quantities';
import { unguardCell } from '@perfbot/report/text';
import { readCell } from './cells.js';
import { type CsvRow, csvRows, isFilled } from './csv-rows.js';
import { readDates } from './dates.js';
import { findHeading } from './find-heading.js';
import { type Decimal, decimalShownBy, type RawColumn, readColumn } from './read-column.js';
import { COMMIT_HEADINGS, parseHeading } from './series-heading.js';

export interface Table {
  /** Oldest first. */
  rows: { label: string; line: number; at: number | null; title: string }[];
  series: { name: string; unit: string; values: (number | null)[] }[];
  /** What was left out or assumed. */
  warnings: string[];
}

export interface TableOptions {
  decimal?: Decimal;
  /** Only ratios are wanted, so a column that reads 1,234 throughout need not be refused. */
  isScaleFree?: boolean;
}

export const TABLE_LIMITS = { size: 64 * 2 ** 20, cells: 5_000_000 };

const TITLE = /^(?:title|message|subject)$/i;
/** These hold no results, even when they hold numbers. */
const NOT_A_SERIES = /^(?:date|timestamp|commit|sha|hash|title|message|subject)$/i;

/** A history in CSV: a column of labels, and a column for each series. */
export function readTable(text: string, { decimal, isScaleFree = false }: TableOptions = {}): Table {
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  const { rows, delimiter } = csvRows(text);
  const { names, units, body } = findHeading(rows, warn);
  if (body.length === 0) throw new FormatError('It has a heading, and no rows of results.');
  const width = widthOf(names, body, delimiter);
  const isExport = COMMIT_HEADINGS.every((name, column) => names[column] === name);

  const columns: RawColumn[] = [];
  const textColumns: { name: string; cells: string[] }[] = [];
  for (let column = 1; column < width; column++) {
    const texts = body.map(({ cells }) => cells[column] ?? '');
    if (!isFilled(names[column]) && !texts.some(isFilled)) continue;
    const name = unguardCell(names[column]?.trim() ?? '') || `column ${column + 1}`;
    const quote = (row: number): string =>
      `Line ${body[row]?.line}, ${excerpt(name, 80)}: ${excerpt(texts[row] ?? '', 40)}`;
    const cells = NOT_A_SERIES.test(name) ? null : numbersOf(texts, quote);
    if (cells) columns.push({ name, unit: units[column] || unitOf(name), cells, quote });
    else textColumns.push({ name, cells: texts });
  }
  if (!columns.some(({ cells }) => cells.some(Boolean)))
    throw new FormatError('No column after the first holds numbers.');

  const labels = body.map(({ cells }) => unguardCell(cells[0]?.trim() ?? ''));
  refuseLongForm(labels, textColumns);
  const dated = [{ name: names[0] ?? '', cells: labels }, ...textColumns].map(({ name, cells }) =>
    readDates(name, cells),
  );
  const dates = dated.find(Boolean);
  const titles = textColumns.find(({ name }) => TITLE.test(name));
  for (const [order, column] of textColumns.entries()) {
    const isUsed = column === titles || dated[order + 1] || !column.cells.some(isFilled);
    if (!isUsed) warn(`The column ${excerpt(column.name, 80)} was left out, because it holds no results.`);
  }

  const notation = { given: decimal, shown: decimalShownBy(columns), delimiter, isScaleFree };
  const series = columns.map((column) => ({ name: column.name, ...readColumn(column, notation, warn) }));
  const facts = body.map(({ line }, row) => {
    return {
      label: labels[row] ?? '',
      line,
      at: dates?.times[row] ?? null,
      title: unguardCell(titles?.cells[row] ?? ''),
    };
  });
  // An export is in git's order, whatever its dates say.
  if (dates?.isNewestFirst && !(isExport && columns.every(({ name }) => parseHeading(name)))) {
    warn('Its dates run from the newest to the oldest, so the rows were read and counted from the bottom.');
    for (const list of [facts, ...series.map(({ values }) => values)]) list.reverse();
  }
  return { rows: facts, series, warnings };
}

function widthOf(names: string[], body: CsvRow[], delimiter: string): number {
  const width = names.length || body.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (width * body.length > TABLE_LIMITS.cells) {
    throw new FormatError(`It has more than ${TABLE_LIMITS.cells.toLocaleString('en')} cells, which is the limit.`);
  }
  const long = body.find(({ cells }) => cells.length > width && cells.slice(width).some(isFilled));
  if (!long) return width;
  const hint = delimiter === ',' ? ' A number with a comma in it needs quotes.' : '';
  throw new FormatError(`Line ${long.line} has ${long.cells.length} cells, and the heading has ${width}.${hint}`);
}

/** Null for a column of text. A column that is mostly numbers must be all numbers. */
function numbersOf(texts: string[], quote: (row: number) => string): RawColumn['cells'] | null {
  const cells = texts.map(readCell);
  const stray = cells.indexOf(undefined);
  if (stray === -1) return cells as RawColumn['cells'];
  // The end of a hash may pass for a unit.
  const numbers = cells.filter((cell) => cell && (cell.unit === '' || isKnownUnit(cell.unit))).length;
  if (numbers < cells.filter((cell) => cell !== null).length / 2) return null;
  throw new FormatError(`${quote(stray)} is not a number. Leave the cell empty if there is no result.`);
}

function unitOf(name: string): string {
  const unit = parseHeading(name)?.unit ?? /[([]([^()[\]]+)[)\]]$/.exec(name)?.[1]?.trim() ?? '';
  return parseHeading(name) || isKnownUnit(unit) ? unit : '';
}

/** With a row for each commit and benchmark, one column would mix all benchmarks into one series. */
function refuseLongForm(labels: string[], textColumns: { name: string; cells: string[] }[]): void {
  if (new Set(labels).size > labels.length / 2) return;
  const key = textColumns.find(({ cells }) => {
    const pairs = new Set(cells.map((cell, row) => `${labels[row]}\0${cell}`));
    return new Set(cells).size <= cells.length / 2 && pairs.size > 1.5 * new Set(labels).size;
  });
  if (!key) return;
  throw new FormatError(
    `Its labels repeat, with a row for each ${excerpt(key.name, 80)}. Expected one row for each label, and a column for each series.`,
  );
}
