import { directionOf, excerpt, FormatError } from '@perfbot/formats/quantities';
import { csvLine } from '@perfbot/report/text';
import type { FileReading, HistoryFile } from './history-file.js';
import { quantityOf } from './quantity.js';
import type { Table } from './read-table.js';
import { COMMIT_HEADINGS, formatHeading, parseHeading } from './series-heading.js';

/** A row for each commit and a column for each series, unrounded. */
export function writeHistoryCsv({ commits, series }: HistoryFile): string {
  const rows = commits.map(({ commit, at, title }, row) =>
    csvLine([
      commit,
      at === null ? null : new Date(at).toISOString(),
      title,
      ...series.map(({ values }) => values[row] ?? null),
    ]),
  );
  return csvLine([...COMMIT_HEADINGS, ...series.map(formatHeading)]) + rows.join('');
}

/** A table's series, with the names and units that a suite would give them. */
export function readingOfTable({ rows, series, warnings }: Table): FileReading {
  const lines = new Map<string, number>();
  for (const { label, line } of rows) {
    if (label === '') throw new FormatError(`Line ${line} has no commit or other label in its first cell.`);
    if (lines.has(label)) {
      throw new FormatError(`Lines ${lines.get(label)} and ${line} are both ${excerpt(label, 80)}. Keep one of them.`);
    }
    lines.set(label, line);
  }
  return {
    commits: rows.map(({ label, title, at }) => ({ commit: label, title, at })),
    series: series.map(({ name, unit, values }) => {
      const exported = parseHeading(name);
      if (exported) return { ...exported, values };
      const hasUnit = name.endsWith(`(${unit})`) || name.endsWith(`[${unit}]`);
      const benchmark = (hasUnit && unit !== '' && name.slice(0, -unit.length - 2).trim()) || name;
      const { metric, unit: common, direction } = quantityOf(1, unit, directionOf(unit));
      const converted = values.map((value) => (value === null ? null : quantityOf(value, unit, null).value));
      return { benchmark, metric, unit: common, direction: direction ?? undefined, values: converted };
    }),
    warnings,
  };
}
