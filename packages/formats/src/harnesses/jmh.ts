import { z } from 'zod';
import type { Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { directionOf, measure, metricOf } from '../units.js';

const metricSchema = z.object({ score: amountSchema, scoreUnit: z.string() });
const runSchema = z.object({
  benchmark: z.string(),
  mode: z.string(),
  threads: z.number().optional(),
  params: z.record(z.string(), z.coerce.string()).nullish(),
  primaryMetric: metricSchema,
  secondaryMetrics: z.record(z.string(), metricSchema).nullish(),
});
const schema = z.array(runSchema);

export const jmh: Format = {
  name: 'jmh',
  json: {
    recognises: (document) => Array.isArray(document) && peek(document, 0, 'benchmark') !== undefined,
    read: (documents) => documents.flatMap((document) => decode(schema, document)).map(entryOf),
  },
};

function entryOf(run: z.infer<typeof runSchema>): Entry {
  const { benchmark, mode, threads = 1, primaryMetric } = run;
  const parameters = Object.entries(run.params ?? {}).map(([key, value]) => `${key}: ${value}`);
  const call = parameters.length > 0 ? `(${parameters.sort().join(', ')})` : '';
  return {
    name: `${benchmark}${call} [${mode}${threads > 1 ? `, ${threads} threads` : ''}]`,
    measures: [
      measure(metricOf(primaryMetric.scoreUnit), primaryMetric.score, primaryMetric.scoreUnit),
      ...Object.entries(run.secondaryMetrics ?? {}).map(([key, metric]) => secondary(key, metric)),
    ],
  };
}

function secondary(key: string, { score, scoreUnit }: z.infer<typeof metricSchema>): Measure {
  // Older versions put a middle dot before the names of a profiler's metrics.
  const metric = key.replace(/^Â?·/, '');
  if (metric === 'gc.alloc.rate.norm') return measure('allocated', score, 'B', 'smaller');
  // Megabytes of garbage a second rise both when code wastes more and when it gets faster.
  const isGarbageRate = metric.startsWith('gc.') && directionOf(scoreUnit) === 'bigger';
  return measure(metric, score, scoreUnit, isGarbageRate ? null : directionOf(scoreUnit));
}
