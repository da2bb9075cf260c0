import { z } from 'zod';
import type { Amount, Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { measure } from '../units.js';

const schema = z.object({
  result_columns: z.array(z.string()),
  results: z.record(z.string(), z.array(z.unknown())),
});
const rowSchema = z.object({
  result: z.array(amountSchema).nullish(),
  params: z.array(z.array(z.string())).nullish(),
});

/** The file that `asv run` writes for one commit and environment. */
export const asv: Format = {
  name: 'asv',
  json: {
    tellsNanFromNull: true,
    recognises: (document) => Array.isArray(peek(document, 'result_columns')),
    read: (documents) => documents.flatMap((document) => entriesOf(decode(schema, document))),
  },
};

function entriesOf({ result_columns: columns, results }: z.infer<typeof schema>): Entry[] {
  return Object.entries(results).flatMap(([benchmark, cells]): Entry[] => {
    const row = Object.fromEntries(columns.map((column, index) => [column, cells[index]]));
    const { result, params } = decode(rowSchema, row);
    if (!result) return [{ name: benchmark, failure: 'It failed.' }];
    return result.map((amount, index) => {
      const name = params?.length ? `${benchmark}(${argumentsAt(params, index).join(', ')})` : benchmark;
      if (amount === 'NaN') return { name, skip: 'Its set-up skips it.' };
      return amount === null ? { name, failure: 'It failed.' } : { name, measures: [measureOf(benchmark, amount)] };
    });
  });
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

/** The file has no units. asv itself goes by how the function's name begins. */
function measureOf(benchmark: string, amount: Amount): Measure {
  const own = benchmark.slice(benchmark.lastIndexOf('.') + 1);
  if (/^(?:time(?:raw)?_|Time(?:raw)?[A-Z_])/.test(own)) return measure('time', amount, 's');
  if (/^(?:peakmem_|PeakMem[A-Z_])/.test(own)) return measure('memory', amount, 'B', 'smaller');
  if (/^(?:mem_|Mem[A-Z_])/.test(own)) return measure('size', amount, 'B', 'smaller');
  return measure('value', amount, '');
}
