// Brings each kind of k6's JSON into the shape that `handleSummary` is given.
import { groupBy, mean, median, sum } from '@perfbot/stats';
import { z } from 'zod';
import { decode, peek } from '../json-shape.js';

const schema = z.object({ metrics: z.record(z.string(), z.record(z.string(), z.unknown())) });
const metricsSchema = z.array(
  z.object({ name: z.string(), contains: z.string().optional(), values: z.record(z.string(), z.unknown()) }),
);
const machineReadableSchema = z.object({
  config: z.object({ duration: z.number() }),
  results: z.object({ metrics: metricsSchema, checks: z.object({ metrics: metricsSchema.nullish() }).nullish() }),
});
const metricSchema = z.object({ metric: z.string(), data: z.object({ type: z.string(), contains: z.string() }) });
const pointSchema = z.object({ metric: z.string(), data: z.object({ time: z.string(), value: z.number() }) });

export type Export = z.infer<typeof schema>;

const isStreamed = (line: unknown, type: string): boolean =>
  peek(line, 'type') === type && peek(line, 'metric') !== undefined && peek(line, 'data') !== undefined;
const isOfStream = (line: unknown): boolean => isStreamed(line, 'Metric') || isStreamed(line, 'Point');

export const isK6Json = (document: unknown): boolean =>
  isOfStream(document) || isMachineReadable(document) || ['root_group', 'metrics'].every((key) => peek(document, key));

export function exportsIn(documents: unknown[]): Export[] {
  const summaries = documents.filter((document) => !isOfStream(document));
  if (summaries.length === 0) return [fromStream(documents)];
  return summaries.map((document) => (isMachineReadable(document) ? byName(document) : decode(schema, document)));
}

function isMachineReadable(document: unknown): boolean {
  return peek(document, 'metadata', 'k6Version') !== undefined && Array.isArray(peek(document, 'results', 'metrics'));
}

/** `--new-machine-readable-summary` has lists, and its counters have no rate. */
function byName(document: unknown): Export {
  const { config, results } = decode(machineReadableSchema, document);
  const metrics = [...results.metrics, ...(results.checks?.metrics ?? [])].map(({ name, contains, values }) => {
    const { count, matches } = values;
    const isCounter = typeof count === 'number' && Object.keys(values).length === 1;
    const more = isCounter ? { rate: count / config.duration } : matches === undefined ? {} : { passes: matches };
    return [name === 'checks_succeeded' ? 'checks' : name, { contains, values: { ...values, ...more } }];
  });
  return { metrics: Object.fromEntries(metrics) };
}

/** `--out json` has a line for each metric, and one for each of its points. */
function fromStream(lines: unknown[]): Export {
  const declared = lines.filter((line) => isStreamed(line, 'Metric')).map((line) => decode(metricSchema, line));
  const points = lines.filter((line) => isStreamed(line, 'Point')).map((line) => decode(pointSchema, line));
  const times = points.map(({ data }) => Date.parse(data.time)).sort((a, b) => a - b);
  const seconds = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 1000;
  const kinds = new Map(declared.map(({ metric, data }) => [metric, data]));
  const metrics = [...groupBy(points, ({ metric }) => metric)].flatMap(([name, own]) => {
    const kind = kinds.get(name);
    const values = own.map(({ data }) => data.value);
    return kind ? [[name, { contains: kind.contains, values: figuresOf(kind.type, values, seconds) }]] : [];
  });
  return { metrics: Object.fromEntries(metrics) };
}

function figuresOf(type: string, values: number[], seconds: number): Record<string, number | undefined> {
  if (type === 'gauge') return { value: values.at(-1) };
  if (type === 'rate') return { passes: sum(values), rate: mean(values) };
  if (type === 'counter') return seconds > 0 ? { count: sum(values), rate: sum(values) / seconds } : {};
  const sorted = values.toSorted((a, b) => a - b);
  return { med: median(values), p90: quantile(sorted, 0.9), p95: quantile(sorted, 0.95) };
}

/** Interpolated, as k6 does. */
function quantile(sorted: number[], share: number): number {
  const place = share * (sorted.length - 1);
  const [below = 0, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}
