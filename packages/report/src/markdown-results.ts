import { plural } from './english.js';
import type { MarkdownStyle } from './markdown-style.js';
import { numberWarnings, type RowWarnings } from './row-warnings.js';
import { groupRows, type Row, setApart } from './rows.js';
import type { Column, Table } from './table.js';
import { toneOf } from './verdict-words.js';

const FOLD_ABOVE = 8;

/** `summary` is our own words: Markdown is not read there. */
export function fold(summary: string, body: string): string {
  return `<details>\n<summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function plainTable(columns: Column[], lines: string[][]): string {
  if (lines.length === 0) return '';
  return [columns.map(({ title }) => title), columns.map(({ align }) => (align === 'right' ? '--:' : ':--')), ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function markdownTable(table: Table, groups: Row[][], warnings: RowWarnings): string {
  const lines = groups.flatMap((group) => table.lines(group, warnings.marksOf));
  return plainTable(table.columns, lines);
}

function footnotes({ sentences }: RowWarnings, style: MarkdownStyle): string {
  const list = sentences
    .map((sentence, index) => `<sup>${index + 1}</sup> ${style.prose.sentence(sentence)}`)
    .join('\n\n');
  return sentences.length > FOLD_ABOVE ? fold(plural(sentences.length, 'warning'), list) : list;
}

/** The table, its folded tail of unchanged rows, the added and removed ones, and the rows' warnings: one block each, and empty where not needed. */
export function resultBlocks(table: Table, ranked: Row[], style: MarkdownStyle): string[] {
  const { compared: groups, oneSided } = setApart(groupRows(ranked));
  const tailStart = groups.findLastIndex((group) => group.some(({ result }) => toneOf(result) !== 'same')) + 1;
  const tail = groups.slice(tailStart);
  const tailRows = tail.flat();
  const warnings = numberWarnings([...groups, ...oneSided].flat());
  const ending = [
    oneSided.length > 0 && groups.length > 0 ? '**On one side only, and so not compared:**' : '',
    markdownTable(table, oneSided, warnings),
    footnotes(warnings, style),
  ];
  if (tailRows.length <= FOLD_ABOVE) return [markdownTable(table, groups, warnings), ...ending];

  const warned = tailRows.filter(({ result }) => result.warnings.length > 0).length;
  const summary = plural(tailRows.length, 'unchanged result') + (warned > 0 ? `, ${warned} with a warning` : '');
  return [
    markdownTable(table, groups.slice(0, tailStart), warnings),
    fold(summary, markdownTable(table, tail, warnings)),
    ...ending,
  ];
}
