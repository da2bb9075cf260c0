import { excerpt, FormatError } from '@perfbot/formats/quantities';
import { readActionData } from './action-data.js';
import type { FileReading } from './history-file.js';
import { readHistoryJson } from './history-json.js';
import { readRecords, readTable, type Table, type TableOptions } from './read-table.js';

const ASSIGNMENT = /^(?:window\.)?BENCHMARK_DATA\s*=/m;

/** A table in CSV or JSON, perfbot's own JSON, or github-action-benchmark's `data.js`, which is read as JSON and never run. */
export function readDocument(text: string, options: TableOptions): Table | FileReading {
  const trimmed = text
    .trim()
    .replace(/^```\w*\s([\s\S]*)```$|^(?:\/\/.*\s+)+/, '$1')
    .trimStart();
  const assignment = ASSIGNMENT.exec(trimmed.slice(0, 1000));
  if (!assignment && !/^(?:\{|\[\s*[{\]])/.test(trimmed)) return readTable(text, options);
  const json = trimmed.slice(assignment ? assignment.index + assignment[0].length : 0).trimEnd();
  const isJsonLines = /^\{.*\}\s*\n\{/.test(json);
  const document = isJsonLines
    ? json.split(/\s*\n\s*/).map(parseJson)
    : parseJson(json.endsWith(';') ? json.slice(0, -1) : json);
  const { schemaVersion, entries } = Object(document) as Record<string, unknown>;
  if (schemaVersion !== undefined) return readHistoryJson(document);
  const isActionData = assignment || (typeof entries === 'object' && !Array.isArray(entries));
  return isActionData ? readActionData(document) : readRecords(document, options);
}

/** Any history, for looking at its changes. */
export function readSeries(text: string, options: TableOptions = {}): Table {
  const read = readDocument(text, options);
  if ('rows' in read) return read;
  const { commits, series, warnings } = read;
  const telling = (['suite', 'machine', 'metric'] as const).filter(
    (key) => new Set(series.map((one) => one[key])).size > 1,
  );
  return {
    rows: commits.map(({ commit, at, title }, row) => ({ label: commit, line: row + 1, at, title })),
    series: series.map((one) => ({
      name: [one.benchmark, ...telling.map((key) => one[key])].join(' | '),
      unit: one.unit,
      values: one.values,
    })),
    warnings,
  };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new FormatError(`Its data is not plain JSON: ${excerpt((error as Error).message)}`);
  }
}
