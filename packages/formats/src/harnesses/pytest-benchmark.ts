import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { typicalTime } from '../units.js';

const benchmarkSchema = z.object({
  name: z.string(),
  fullname: z.string().optional(),
  stats: z.object({ median: amountSchema, mean: amountSchema, rounds: amountSchema }).nullish(),
});
const schema = z.object({ benchmarks: z.array(benchmarkSchema) });

export const pytestBenchmark: Format = {
  name: 'pytest-benchmark',
  json: {
    recognises: (document) =>
      Array.isArray(peek(document, 'benchmarks')) &&
      (peek(document, 'machine_info') ?? peek(document, 'benchmarks', 0, 'stats')) !== undefined,
    read: (documents) => documents.flatMap((document) => decode(schema, document).benchmarks).map(entryOf),
  },
};

function entryOf({ stats, ...names }: z.infer<typeof benchmarkSchema>): Entry {
  const name = names.fullname ?? names.name;
  if (!stats || stats.rounds === 0) return { name, failure: 'It finished no rounds.' };
  return { name, measures: [typicalTime(stats.median, stats.mean, 's')] };
}
