import { z } from 'zod';
import type { Entry, Format, Measure, Outcome } from '../format.js';
import { excerpt } from '../format-error.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import type { Direction } from '../reading.js';
import { counterDirectionOf, measure } from '../units.js';

const runSchema = z.looseObject({
  name: z.string(),
  run_name: z.string().optional(),
  run_type: z.string().optional(),
  aggregate_name: z.string().optional(),
  family_index: z.number().optional(),
  error_occurred: z.boolean().optional(),
  error_message: z.string().optional(),
  skipped: z.boolean().optional(),
  skip_message: z.string().optional(),
  real_time: amountSchema,
  cpu_time: amountSchema,
  time_unit: z.string().default('ns'),
});
const schema = z.object({ benchmarks: z.array(runSchema) });

type Run = z.infer<typeof runSchema>;

/** Any other number of a run is a counter. */
const NOT_COUNTERS = new Set([
  ...Object.keys(runSchema.shape),
  ...['per_family_instance_index', 'repetitions', 'repetition_index', 'threads', 'iterations'],
]);
const KNOWN_COUNTERS = new Map<string, [metric: string, unit: string, direction: Direction]>([
  ['bytes_per_second', ['throughput', 'B/s', 'bigger']],
  ['items_per_second', ['items', 'items/s', 'bigger']],
  ['allocs_per_iter', ['allocations', '', 'smaller']],
  ['max_bytes_used', ['peak-memory', 'B', 'smaller']],
]);
/** From worst to best. Null stands for the repeats themselves. */
const PREFERENCE = ['mean', 'median', null];
const AGGREGATE_SUFFIX = /_(mean|median|stddev|cv|min|max|BigO|RMS)$/;

export const googleBenchmark: Format = {
  name: 'google-benchmark',
  json: {
    recognises: (document) =>
      Array.isArray(peek(document, 'benchmarks')) &&
      (peek(document, 'context', 'num_cpus') ?? peek(document, 'benchmarks', 0, 'real_time')) !== undefined,
    read: (documents) => documents.flatMap(read),
  },
};

function read(document: unknown): Entry[] {
  const runs = decode(schema, document).benchmarks;
  const names = new Set(runs.map(({ name }) => name));
  const program = peek(document, 'context', 'executable');
  const described = runs.map((run) => {
    const { name, aggregate } = describe(run, names);
    return { run, name, aggregate, identity: JSON.stringify([program, run.family_index, name]) };
  });

  const best = new Map<string, number>();
  for (const { identity, aggregate } of described) {
    best.set(identity, Math.max(best.get(identity) ?? -1, PREFERENCE.indexOf(aggregate)));
  }
  return described
    .filter(({ identity, aggregate }) => PREFERENCE.indexOf(aggregate) === best.get(identity))
    .filter(({ aggregate }) => aggregate !== 'BigO' && aggregate !== 'RMS')
    .map(({ run, name, identity, aggregate }) => {
      if (PREFERENCE.includes(aggregate)) return { name, identity, ...outcomeOf(run) };
      return { name, identity, failure: 'The file has neither its repeats nor their median or mean.' };
    });
}

/** The benchmark that a row belongs to, and which statistic it is, if it is one. */
function describe(run: Run, names: Set<string>): { name: string; aggregate: string | null } {
  const plain = { name: run.name, aggregate: null };
  if (run.run_type === 'iteration') return plain;
  if (run.aggregate_name) {
    return { name: run.run_name ?? run.name.slice(0, -run.aggregate_name.length - 1), aggregate: run.aggregate_name };
  }
  // Old versions mark a statistic only by a suffix, which a benchmark's own name may have too.
  const match = AGGREGATE_SUFFIX.exec(run.name);
  if (!match?.[1]) return plain;
  const name = run.name.slice(0, match.index);
  const isAggregate = run.run_type === 'aggregate' || names.has(`${name}_stddev`) || names.has(`${name}_RMS`);
  return isAggregate ? { name, aggregate: match[1] } : plain;
}

function outcomeOf(run: Run): Outcome {
  if (run.error_occurred) return { failure: excerpt(run.error_message || 'It reported an error.') };
  if (run.skipped) return { skip: excerpt(run.skip_message || 'It skipped itself.') };
  const measures = [measure('time', run.real_time, run.time_unit)];
  if (run.cpu_time !== undefined) measures.push(measure('cpu', run.cpu_time, run.time_unit));
  for (const [key, value] of Object.entries(run)) {
    if (!NOT_COUNTERS.has(key) && (typeof value === 'number' || value === null)) measures.push(counter(key, value));
  }
  return { measures };
}

function counter(key: string, value: number | null): Measure {
  const [metric, unit, direction] = KNOWN_COUNTERS.get(key) ?? [key, '', counterDirectionOf(key.replace('_per_', '/'))];
  return measure(metric, value, unit, direction);
}
