import { z } from 'zod';
import type { Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { measure } from '../units.js';
import { namesOf } from './benchmarkdotnet-names.js';

const text = z.string().nullish();
const count = z.number().nullish();
const benchmarkSchema = z.object({
  DisplayInfo: text,
  FullName: text,
  Namespace: text,
  Type: text,
  Method: text,
  MethodTitle: text,
  Parameters: text,
  Statistics: z.object({ N: count, Median: amountSchema, Mean: amountSchema }).nullish(),
  Memory: z
    .object({
      Gen0Collections: count,
      Gen1Collections: count,
      Gen2Collections: count,
      TotalOperations: count,
      BytesAllocatedPerOperation: amountSchema,
    })
    .nullish(),
  Metrics: z
    .array(
      z.object({
        Value: amountSchema,
        Descriptor: z.object({ Id: z.string(), Unit: text, TheGreaterTheBetter: z.boolean().optional() }),
      }),
    )
    .nullish(),
});
const schema = z.object({
  Benchmarks: z.array(benchmarkSchema.refine(({ FullName, Method }) => FullName || Method, 'expected a FullName')),
});

type Benchmark = z.infer<typeof benchmarkSchema>;

/** The full exporter repeats these from `Memory`, which the brief one has too. */
const MEMORY_METRIC = /^(?:Allocated Memory|Gen\dCollects)$/;

export const benchmarkDotNet: Format = {
  name: 'benchmarkdotnet',
  json: { recognises: (document) => Array.isArray(peek(document, 'Benchmarks')), read },
};

function read(documents: unknown[]): Entry[] {
  const benchmarks = documents.flatMap((document) => decode(schema, document).Benchmarks);
  return namesOf(benchmarks).map(([name, benchmark]) => {
    const { Statistics } = benchmark;
    if (!Statistics || Statistics.N === 0) return { name, failure: 'It has no measurements: see the log of the run.' };
    return { name, measures: [measure('time', Statistics.Median ?? Statistics.Mean, 'ns'), ...diagnosed(benchmark)] };
  });
}

function diagnosed({ Memory, Metrics }: Benchmark): Measure[] {
  const measures = Memory ? [measure('allocated', Memory.BytesAllocatedPerOperation, 'B', 'smaller')] : [];
  if (Memory?.TotalOperations) {
    const factor = 1000 / Memory.TotalOperations;
    for (const generation of [0, 1, 2] as const) {
      measures.push({
        ...measure(`gen${generation}`, Memory[`Gen${generation}Collections`], '/1k ops', 'smaller'),
        factor,
      });
    }
  }
  for (const { Value, Descriptor } of Metrics ?? []) {
    if (Memory && MEMORY_METRIC.test(Descriptor.Id)) continue;
    const direction = Descriptor.TheGreaterTheBetter ? 'bigger' : 'smaller';
    measures.push(measure(Descriptor.Id, Value, Descriptor.Unit ?? '', direction));
  }
  return measures;
}
