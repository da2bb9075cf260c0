import { decode } from '@perfbot/formats/json-shape';
import { excerpt, FormatError } from '@perfbot/formats/quantities';
import { z } from 'zod';
import type { FileReading, HistoryFile } from './history-file.js';
import { isTurnedExport } from './row-order.js';

const schema = z.object({
  schemaVersion: z.literal(1),
  commits: z.array(
    z.object({ commit: z.string().min(1), date: z.iso.datetime({ offset: true }).nullable(), title: z.string() }),
  ),
  series: z.array(
    z.object({
      benchmark: z.string(),
      metric: z.string(),
      unit: z.string(),
      direction: z.enum(['smaller', 'bigger']),
      suite: z.string(),
      machine: z.string(),
      values: z.array(z.number().nullable()),
    }),
  ),
});

/** Whatever else the history and its series carry is written too. */
export function writeHistoryJson({ commits, series, ...rest }: HistoryFile): string {
  const dated = commits.map(({ commit, at, title }) => ({
    commit,
    date: at === null ? null : new Date(at).toISOString(),
    title,
  }));
  return `${JSON.stringify({ schemaVersion: 1, ...rest, commits: dated, series })}\n`;
}

export function readHistoryJson(document: unknown): FileReading {
  const { commits, series } = decode(schema, document);
  const uneven = series.find(({ values }) => values.length !== commits.length);
  if (uneven) {
    throw new FormatError(
      `${excerpt(uneven.benchmark)} has ${uneven.values.length} values for ${commits.length} commits.`,
    );
  }
  const dated = commits.map(({ commit, date, title }) => ({
    commit,
    title,
    at: date === null ? null : Date.parse(date),
  }));
  if (!isTurnedExport(dated.map(({ at }) => at))) return { commits: dated, series, warnings: [] };
  return {
    commits: dated.reverse(),
    series: series.map((one) => ({ ...one, values: one.values.toReversed() })),
    warnings: ['Its commits run from the newest to the oldest, so they were read from the last.'],
  };
}
