import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { typicalTime } from '../units.js';

const benchmarkSchema = z.object({
  name: z.string(),
  fullname: z.string().optional(),
  params: z.record(z.string(), z.unknown()).nullish(),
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

function entryOf({ stats, params, ...names }: z.infer<typeof benchmarkSchema>): Entry {
  const name = names.fullname ?? names.name;
  const sharedName = withoutPlaces(name, params ?? {});
  if (!stats || stats.rounds === 0) return { name, sharedName, failure: 'It finished no rounds.' };
  return { name, sharedName, measures: [typicalTime(stats.median, stats.mean, 's')] };
}

/** Pytest names a list or an object by its argument and its place among the cases, as in `test_sort[items2]`. */
function withoutPlaces(name: string, params: Record<string, unknown>): string | undefined {
  const shared = name.replace(/(?<=[[-])\w+(?=[\]-])/g, (id) => {
    const argument = Object.keys(params).find((key) => id.startsWith(key) && /^\d+$/.test(id.slice(key.length)));
    return argument === undefined || params[argument] === id ? id : argument;
  });
  return shared === name ? undefined : shared;
}
