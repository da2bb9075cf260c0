import { createRequire } from 'node:module';
import { FormatError } from '@perfbot/formats/quantities';

// Importing it would make Node scan its source for exports first, which takes longer than loading it.
const Papa: typeof import('papaparse') = createRequire(import.meta.url)('papaparse');

export interface CsvRow {
  line: number;
  cells: string[];
}

/** A comma comes late, because it also turns up inside numbers. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*\n/i;

/** The rows that hold anything, without comments and without the empty columns around the table. */
export function csvRows(saved: string): { rows: CsvRow[]; delimiter: string } {
  if (saved.startsWith('PK\x03\x04') || saved.includes('\0\0')) {
    throw new FormatError('It is not text. Save the sheet as CSV.');
  }
  const whole = saved
    .replaceAll('\ufeff', '')
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replace('\x1a', '');
  const declared = SEPARATOR_LINE.exec(whole);
  const text = declared ? whole.slice(declared[0].length - 1) : whole;
  const delimiter = declared?.[1] ?? delimiterOf(text);
  // People type a space after a delimiter, which would hide the quote that follows it.
  const tight = text.includes(`${delimiter} "`) ? withoutSpaceBeforeQuotes(text, delimiter) : text;
  const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: '\n' });

  let line = 1;
  const all = data.map((cells) => {
    const row = { line, cells };
    line += cells.reduce((lines, cell) => lines + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);
    return row;
  });
  const [error] = errors;
  if (error)
    throw new FormatError(`Line ${all[error.row ?? 0]?.line} has a quote that is not closed where its cell ends.`);

  const isComment = (cells: string[]): boolean =>
    /^\s*(#\s|\/\/|```)/.test(cells[0] ?? '') && !cells.slice(1).some(isFilled);
  const rows = all.filter(({ cells }) => cells.some(isFilled) && !isComment(cells));
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(isFilled)), Infinity);
  if (margin > 0) for (const { cells } of rows) cells.splice(0, margin);
  return { rows, delimiter };
}

export function isFilled(cell: string | undefined): boolean {
  return cell !== undefined && cell.trim() !== '';
}

function withoutSpaceBeforeQuotes(text: string, delimiter: string): string {
  return text.replace(/ ?"[^"]*"/g, (quoted, at: number) => (text[at - 1] === delimiter ? quoted.trimStart() : quoted));
}

/** The first that splits most of the last lines, since titles come before them. */
function delimiterOf(text: string): string {
  const lines = text
    .replace(/"[^"]*"/g, 'q')
    .split('\n', 200)
    .filter(isFilled)
    .slice(-50);
  const splits = DELIMITERS.map((delimiter) => lines.filter((line) => line.trimEnd().includes(delimiter)).length);
  return DELIMITERS[splits.findIndex((count) => count > 0 && count >= 0.7 * Math.max(...splits))] ?? ',';
}
