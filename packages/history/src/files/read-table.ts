import { excerpt, FormatError } from '@perfbot/formats/quantities';
import { unguardCell } from '@perfbot/report/text';
import { splitColumns } from './columns.js';
import { type CsvRow, csvRows, isFilled } from './csv-rows.js';
import { readDates } from './dates.js';
import { findHeading, type Layout } from './find-heading.js';
import { holdsIds } from './identifiers.js';
import { recordsLayout } from './json-records.js';
import { type Decimal, decimalShownBy, readColumn } from './read-column.js';
import { isTurnedExport, orderRows } from './row-order.js';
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

/** A history in CSV: a column of labels, and a column for each series. */
export function readTable(text: string, options: TableOptions = {}): Table {
  const warnings: string[] = [];
  const { rows, delimiter } = csvRows(text);
  const layout = findHeading(rows, (warning) => void warnings.push(warning));
  const table = tableOf(layout, delimiter, options);
  return { ...table, warnings: [...warnings, ...table.warnings] };
}

/** The same table as a JSON list of objects. A message counts the objects as lines. */
export function readRecords(document: unknown, options: TableOptions = {}): Table {
  return tableOf(recordsLayout(document, TABLE_LIMITS.cells), ',', options);
}

function tableOf(layout: Layout, delimiter: string, { decimal, isScaleFree = false }: TableOptions): Table {
  const { names, body } = layout;
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  if (body.length === 0) throw new FormatError('It has a heading, and no rows of results.');
  const { results, others } = splitColumns(layout, widthOf(names, body, delimiter));
  const leftOut = others.filter(({ name, cells, dates }) => !TITLE.test(name) && !dates && cells.some(isFilled));
  if (!results.some(({ cells }) => cells.some(Boolean))) {
    const ids = leftOut.find(({ name, cells }) => holdsIds(name, cells));
    const why = ids
      ? ` ${excerpt(ids.name, 80)} was taken for ids. If it holds results, put their unit in its heading, as in (ms).`
      : '';
    throw new FormatError(`No column after the first holds ${ids ? 'results' : 'numbers'}.${why}`);
  }
  for (const { name } of leftOut) warn(`The column ${excerpt(name, 80)} was left out, because it holds no results.`);

  const labels = body.map(({ cells }) => unguardCell(cells[0]?.trim() ?? ''));
  refuseLongForm(labels, others);
  const labelName = names[0]?.trim() ?? '';
  const texts = [
    { name: labelName || 'the first column', cells: labels, dates: readDates(labelName, labels, true) },
    ...others,
  ];
  const times = texts.find(({ dates }) => dates)?.dates?.times ?? [];
  const titles = others.find(({ name }) => TITLE.test(name))?.cells ?? [];
  const isExport =
    COMMIT_HEADINGS.every((name, column) => names[column] === name) && results.every(({ name }) => parseHeading(name));
  const order = isExport && !isTurnedExport(times) ? labels.map((_, row) => row) : orderRows(texts, warn);

  const notation = { given: decimal, shown: decimalShownBy(results), delimiter, isScaleFree };
  const series = results.map((column) => {
    const { unit, values } = readColumn(column, notation, warn);
    return { name: column.name, unit, values: order.map((row) => values[row] ?? null) };
  });
  const rows = order.map((row) => ({
    label: labels[row] ?? '',
    line: body[row]?.line ?? 0,
    at: times[row] ?? null,
    title: unguardCell(titles[row] ?? ''),
  }));
  return { rows, series, warnings };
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
