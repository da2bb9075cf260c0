import type { Reading, Row } from '@perfbot/formats';

// The two joiners stay, because emoji and several scripts need them.
const CONTROL = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
/** A longer cell pushes its own line to the right, and not the whole column. */
const MAX_COLUMN = 80;
const NUMBER = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 });
const WHOLE_NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

/** Writes what a terminal would act on as JSON's escapes, so that a file's text stays text. */
export function spellControls(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(CONTROL, (character) => character.split('').map(escaped).join(''));
}

/** JSON itself escapes only some of the characters that a terminal acts on. */
export function asJson(document: unknown): string {
  return JSON.stringify(document, null, 2).split('\n').map(spellControls).join('\n');
}

export function renderReading({ format, results, failed, skipped, warnings }: Reading): string {
  const count = new Set(results.map(({ name }) => name)).size;
  const summary = `Read as ${format}: ${count} measured, ${failed.length} failed, ${skipped.length} skipped.`;
  const notes = [
    ...failed.map(({ name, reason }) => `Failed: ${name}: ${reason}`),
    ...skipped.map(({ name, reason }) => `Skipped: ${name}: ${reason}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return [results.length > 0 ? table(results) : [], notes.map(spellControls), [summary]]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function table(results: Row[]): string[] {
  const titles = ['Benchmark', 'Metric', 'Value', 'Unit', 'Better'];
  const rows = results.map(({ name, metric, value, unit, direction }) => {
    const number = (Math.abs(value) < 1e6 ? NUMBER : WHOLE_NUMBER).format(value);
    return [name, metric, number, unit, direction ?? 'unknown'].map(spellControls);
  });
  const widths = titles.map((title, column) =>
    rows.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, MAX_COLUMN)), title.length),
  );
  const pad = (cell: string, column: number): string =>
    titles[column] === 'Value' ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return [titles, ...rows].map((row) => row.map(pad).join('  ').trimEnd());
}
