import { excerpt, FormatError } from '@perfbot/formats/quantities';
import { readingOfTable } from './history-csv.js';
import type { Direction, HistoryFile } from './history-file.js';
import type { Decimal } from './read-column.js';
import { readDocument } from './read-document.js';

export interface ReadHistoryOptions {
  decimal?: Decimal;
  /** These two replace what the file says. */
  suite?: string;
  machine?: string;
  /** For a series whose unit does not tell. */
  better?: Direction;
}

const UNNAMED = 'imported';

/** Any history, for importing it. */
export function readHistory(text: string, options: ReadHistoryOptions = {}): HistoryFile & { warnings: string[] } {
  const read = readDocument(text, { decimal: options.decimal });
  const { commits, series, warnings } = 'rows' in read ? readingOfTable(read) : read;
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
