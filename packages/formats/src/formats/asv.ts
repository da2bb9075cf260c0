import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { asvConsole } from './asv-console.js';
import { asvEntry } from './asv-entry.js';

const schema = z.object({
  result_columns: z.array(z.string()).optional(),
  results: z.record(z.string(), z.unknown()),
});
const rowSchema = z.object({
  result: z.union([z.array(amountSchema), amountSchema]),
  params: z.array(z.array(z.string())).nullish(),
});

/** The file that `asv run` writes for one commit and environment, or what it prints. */
export const asv: Format = {
  name: 'asv',
  log: asvConsole,
  json: {
    tellsNanFromNull: true,
    recognises: (document) =>
      Array.isArray(peek(document, 'result_columns')) ||
      ['commit_hash', 'python', 'results'].every((key) => peek(document, key) !== undefined),
    read: (documents) => documents.flatMap((document) => entriesOf(decode(schema, document))),
  },
};

function entriesOf({ result_columns: columns, results }: z.infer<typeof schema>): Entry[] {
  return Object.entries(results).flatMap(([benchmark, cells]): Entry[] => {
    const { result, params } = decode(rowSchema, rowOf(cells, columns));
    if (result === null || result === undefined) return [{ name: benchmark, failure: 'It failed.' }];
    return [result].flat().map((amount, index) => {
      return asvEntry(benchmark, argumentsAt(params ?? [], index), amount);
    });
  });
}

/** Before asv 0.5, a benchmark has an object, or only its result. */
function rowOf(cells: unknown, columns: string[] | undefined): unknown {
  if (columns) return Object.fromEntries(columns.map((column, index) => [column, peek(cells, index)]));
  return peek(cells, 'result') === undefined ? { result: cells } : cells;
}

/** The results go through every combination, with the last parameter changing fastest. */
function argumentsAt(params: string[][], index: number): string[] {
  let rest = index;
  const reversed = params.toReversed().map((values) => {
    const value = values[rest % values.length] ?? '';
    rest = Math.floor(rest / values.length);
    return value;
  });
  return reversed.reverse();
}
