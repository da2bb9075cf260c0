import { excerpt, FormatError } from '@perfbot/formats/quantities';
import { readActionData } from './action-data.js';
import { readHistoryCsv } from './history-csv.js';
import type { Direction, FileReading, HistoryFile } from './history-file.js';
import { readHistoryJson } from './history-json.js';
import type { Decimal } from './read-column.js';

export interface ReadHistoryOptions {
  decimal?: Decimal;
  /** These two replace what the file says. */
  suite?: string;
  machine?: string;
  /** For a series whose unit does not tell. */
  better?: Direction;
}

const UNNAMED = 'imported';
const ASSIGNMENT = /^(?:window\.)?BENCHMARK_DATA\s*=/m;

/** CSV, perfbot's own JSON, or github-action-benchmark's `data.js`, which is read as JSON and never run. */
export function readHistory(text: string, options: ReadHistoryOptions = {}): HistoryFile & { warnings: string[] } {
  const { commits, series, warnings } = readingOf(text, options.decimal);
  if (!series.some(({ values }) => values.some((value) => value !== null)))
    throw new FormatError('It holds no results.');
  const keys = new Set<string>();
  const named = series.map((one) => {
    const { benchmark, metric, unit, direction = options.better } = one;
    const [suite, machine] = [options.suite ?? one.suite ?? UNNAMED, options.machine ?? one.machine ?? UNNAMED];
    if (!direction) {
      throw new FormatError(
        `Nothing tells which way is better for ${excerpt(benchmark)}. Give --better smaller or --better bigger, or put a unit such as (ms) in its heading.`,
      );
    }
    const key = [suite, machine, benchmark, metric, unit].join('\0');
    if (keys.has(key))
      throw new FormatError(`Two series would both be ${excerpt(benchmark)}, in one suite on one machine.`);
    keys.add(key);
    return { ...one, direction, suite, machine };
  });
  return { commits, series: named, warnings };
}

function readingOf(text: string, decimal: Decimal | undefined): FileReading {
  const trimmed = text.trimStart();
  const assignment = ASSIGNMENT.exec(trimmed.slice(0, 1000));
  if (!assignment && !trimmed.startsWith('{')) return readHistoryCsv(text, decimal);
  const json = trimmed.slice(assignment ? assignment.index + assignment[0].length : 0).trimEnd();
  const document = parseJson(json.endsWith(';') ? json.slice(0, -1) : json);
  const isExport = typeof document === 'object' && document !== null && 'schemaVersion' in document;
  return isExport ? readHistoryJson(document) : readActionData(document);
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new FormatError(`Its data is not plain JSON: ${excerpt((error as Error).message)}`);
  }
}
