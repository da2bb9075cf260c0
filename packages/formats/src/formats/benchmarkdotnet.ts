import { z } from 'zod';
import type { Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { measure, typicalTime } from '../units.js';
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

/** The time of an empty call is taken off, which leaves a fraction of a cycle by chance. */
const TIME_GRAIN_NS = 0.1;
/** Counts of a whole process, which the runtime's own few events are part of, divided by the calls. */
const PROCESS_COUNT = /^(?:CompletedWorkItemCount|LockContentionCount|ExceptionFrequency)$/;
const PROCESS_COUNT_GRAIN = 0.001;

export const benchmarkDotNet: Format = {
  name: 'benchmarkdotnet',
  json: { recognises: (document) => Array.isArray(peek(document, 'Benchmarks')), read },
};

function read(documents: unknown[]): Entry[] {
  const benchmarks = documents.flatMap((document) => decode(schema, document).Benchmarks);
  return namesOf(benchmarks).map(([name, benchmark]) => {
    const { Statistics } = benchmark;
    if (!Statistics || Statistics.N === 0) return { name, failure: 'It has no measurements: see the log of the run.' };
    const time = { ...typicalTime(Statistics.Median, Statistics.Mean, 'ns'), grain: TIME_GRAIN_NS };
    return { name, measures: [time, ...diagnosed(benchmark)] };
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
        // A run sees one collection more or less by where it starts.
        grain: factor / 2,
      });
    }
  }
  for (const { Value, Descriptor } of Metrics ?? []) {
    if (Memory && MEMORY_METRIC.test(Descriptor.Id)) continue;
    const direction = Descriptor.TheGreaterTheBetter ? 'bigger' : 'smaller';
    const grain = PROCESS_COUNT.test(Descriptor.Id) ? PROCESS_COUNT_GRAIN : undefined;
    measures.push({ ...measure(Descriptor.Id, Value, Descriptor.Unit ?? '', direction), grain });
  }
  return measures;
}
