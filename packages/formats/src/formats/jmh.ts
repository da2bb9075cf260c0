import { z } from 'zod';
import type { Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { directionOf, isPerOperation, measure, metricOf } from '../units.js';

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

type Run = z.infer<typeof runSchema>;
type Metric = z.infer<typeof metricSchema>;

const PERCENTILE = /(?:^|[·:])p[01]\.\d+$/;

export const jmh: Format = {
  name: 'jmh',
  json: {
    recognises: (document) => Array.isArray(document) && peek(document, 0, 'benchmark') !== undefined,
    read: (documents) => documents.flatMap((document) => decode(schema, document)).map(entryOf),
  },
};

function entryOf(run: Run): Entry {
  const { benchmark, mode, threads = 1, primaryMetric } = run;
  const parameters = Object.entries(run.params ?? {}).map(([key, value]) => `${key}: ${value}`);
  const call = parameters.length > 0 ? `(${parameters.sort().join(', ')})` : '';
  return {
    name: `${benchmark}${call} [${mode}${threads > 1 ? `, ${threads} threads` : ''}]`,
    measures: [
      measure(metricOf(primaryMetric.scoreUnit), primaryMetric.score, primaryMetric.scoreUnit),
      ...Object.entries(run.secondaryMetrics ?? {}).map(([key, metric]) => secondary(key, metric, run)),
    ],
  };
}

function secondary(key: string, { score, scoreUnit }: Metric, run: Run): Measure {
  // Older versions put a middle dot before the names of a profiler's metrics.
  const metric = key.replace(/^Â?·/, '');
  if (metric === 'gc.alloc.rate.norm') return measure('allocated', score, scoreUnit.replace('/op', ''), 'smaller');
  return measure(metric, score, scoreUnit, isOfOneCall(metric, scoreUnit, run) ? directionOf(scoreUnit) : null);
}

/** A profiler's totals and rates, such as gc.time and gc.alloc.rate, also rise when faster code makes more calls. */
function isOfOneCall(metric: string, unit: string, { primaryMetric, threads = 1 }: Run): boolean {
  if (unit !== primaryMetric.scoreUnit) return isPerOperation(unit);
  // The quickest and the slowest call move apart with the count of calls.
  if (PERCENTILE.test(metric)) return !/p[01]\.00$/.test(metric);
  // The methods of a group, which takes several threads. Otherwise it is a counter of the benchmark's own.
  return threads > 1;
}
