import { excerpt, FormatError, isKnownUnit } from '@perfbot/formats/quantities';
import { readCell } from './cells.js';
import { type CsvRow, isFilled } from './csv-rows.js';

export interface Layout {
  names: string[];
  units: string[];
  body: CsvRow[];
}

const MOST_TITLES = 30;
const LABEL_NAME =
  /^(?:commit|sha|hash|rev(?:ision)?|version|build|run|date|time(?:stamp)?|label|id|tag|pr|job|epoch)s?(?:[ _]?(?:id|sha|hash|number|name))?$/i;
const SUMMARY = /^(?:(?:grand )?totals?|sum|average|avg|mean|median|min(?:imum)?|max(?:imum)?|std ?dev|count):?$/i;

/** Tells the heading and the rows of results from the titles above them and the sums below. */
export function findHeading(all: CsvRow[], warn: (warning: string) => void): Layout {
  const numbersIn = (row: CsvRow | undefined): number[] =>
    row?.cells.flatMap((cell, column) => (column > 0 && readCell(cell) ? [column] : [])) ?? [];
  // Files that were joined each bring their heading.
  const seen = new Set<string>();
  const rows = all.filter((row) => {
    if (!isNamed(row)) return true;
    const key = JSON.stringify(row.cells);
    return !seen.has(key) && seen.add(key);
  });
  const top = rows.slice(0, 2 * MOST_TITLES);
  if (!top.some(({ cells }) => cells.length > 1)) {
    const found = rows.length === 0 ? 'It is empty.' : 'It has one column.';
    throw new FormatError(`${found} Expected a column of labels, and then a column for each series.`);
  }
  const numbers = top.map(numbersIn);
  const run = numbers.findIndex((found, at) => found.length > 0 && numbers[at + 1]?.length && numbers[at + 2]?.length);
  const firstNumbers =
    run === -1 ? numbers.findLastIndex((found, at) => found.length > 0 && !numbers[at - 1]?.length) : run;
  if (firstNumbers === -1 && !rows.some((row) => numbersIn(row).length > 0)) {
    throw new FormatError('No column after the first holds numbers. The first column is for labels, such as commits.');
  }
  const columns = [...new Set(numbers.slice(Math.max(0, firstNumbers)).flat())];

  const textsIn = ({ cells }: CsvRow): number =>
    (columns.length > 0 ? columns : [1]).filter((column) => readCell(cells[column] ?? '') === undefined).length;
  const isUnits = ({ cells: [label, ...cells] }: CsvRow): boolean =>
    cells.every((cell) => readCell(cell) === null || bareUnit(cell) !== '') &&
    (!isFilled(label) || cells.some(bareUnit));
  const above = top.slice(0, firstNumbers === -1 ? undefined : firstNumbers + 1);
  const most = Math.max(1, ...above.map(textsIn));
  const fullest = above.filter((row, at) => textsIn(row) === most && !(at > 0 && isUnits(row)));
  const first = top[firstNumbers];
  // Series may be named by numbers, such as the sizes of their inputs.
  const isNumberedHeading =
    first && (isNamed(first) || isUnlike(first, rows.slice(firstNumbers + 1, firstNumbers + 6)));
  const heading =
    (first && isNamed(first) ? first : null) ??
    fullest.findLast(isNamed) ??
    fullest.at(-1) ??
    above.find((row) => isNamed(row) && row.cells.slice(1).some(isFilled)) ??
    (isNumberedHeading ? first : null);

  const at = heading ? rows.indexOf(heading) : rows.findIndex(({ cells }) => cells.slice(1).some(isFilled));
  for (const { line, cells } of rows.slice(0, at)) warn(`Line ${line} was taken for a title: ${quoted(cells)}`);
  if (!heading) warn('It has no heading, so the series are named by their columns.');
  const next = rows[at + 1];
  const units = heading && next && isUnits(next) ? next.cells.map(bareUnit) : [];
  const isRepeat = ({ cells }: CsvRow): boolean =>
    heading?.cells.every((name, column) => name === cells[column]) ?? false;
  const body = rows.slice(heading ? at + (units.length > 0 ? 2 : 1) : at).filter((row) => !isRepeat(row));

  dropSummaries(body, warn);
  if (heading && !isNamed(heading)) refuseMisplacedLabels(heading, body);
  return { names: heading?.cells ?? [], units, body };
}

export function isLabelName(name: string): boolean {
  return LABEL_NAME.test(name.trim());
}

function isNamed({ cells }: CsvRow): boolean {
  return isLabelName(cells[0] ?? '');
}

function dropSummaries(body: CsvRow[], warn: (warning: string) => void): void {
  const warnOf = ({ line, cells }: CsvRow): void => warn(`Line ${line} was taken for a summary: ${quoted(cells)}`);
  const firstResult = body.findIndex(({ cells }) => !SUMMARY.test(cells[0]?.trim() ?? ''));
  for (const row of body.splice(0, firstResult)) warnOf(row);
  for (let last = body.at(-1); last; last = body.at(-1)) {
    const label = last.cells[0]?.trim() ?? '';
    const isNote = /\s/.test(label) && !last.cells.slice(1).some(isFilled);
    if (SUMMARY.test(label)) warnOf(last);
    else if (!isNote) return;
    body.pop();
  }
}

/** Empty for what is no unit. */
function bareUnit(cell: string): string {
  const unit = cell.trim().replace(/^[([](.*)[)\]]$/, '$1');
  return (isKnownUnit(unit) && !/\d/.test(unit)) || unit === '%' ? unit : '';
}

function quoted(cells: string[]): string {
  return excerpt(cells.filter(isFilled).join(' '), 60);
}

/** Its label has no digit, where those of the rows below all have one. */
function isUnlike(row: CsvRow, below: CsvRow[]): boolean {
  const hasDigit = ({ cells }: CsvRow): boolean => /\d/.test(cells[0] ?? '');
  return !hasDigit(row) && below.every(hasDigit);
}

/** The first column holds results rather than a count of the rows, and another is named as the labels. */
function refuseMisplacedLabels({ cells: names }: CsvRow, body: CsvRow[]): void {
  const firsts = body.map(({ cells }) => readCell(cells[0] ?? ''));
  const isText = (column: number): boolean => body.some(({ cells }) => readCell(cells[column] ?? '') === undefined);
  const labels = names.find((name, column) => isLabelName(name) && isText(column));
  const moves = firsts.slice(1).map((cell, row) => Math.sign((cell?.point ?? 0) - (firsts[row]?.point ?? 0)));
  if (!labels || firsts.includes(undefined) || moves.every((move) => move === moves[0] && move !== 0)) return;
  throw new FormatError(`The first column is for labels, and holds results. Move ${labels.trim()} there.`);
}
