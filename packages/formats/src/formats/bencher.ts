import { z } from 'zod';
import type { Amount, Entry, Format, Measure } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import type { Direction } from '../reading.js';
import { measure } from '../units.js';

const measuresSchema = z.record(z.string(), z.record(z.string(), amountSchema));
const variantSchema = z.object({
  parameters: z.record(z.string(), z.coerce.string()).nullish(),
  measures: measuresSchema,
});
// Version 1 has a list of variants where version 0 has the measures.
const schema = z.record(z.string(), z.union([z.array(variantSchema), measuresSchema]));

/** The file has no units, so only Bencher's built-in measures have one. */
const BUILT_IN = new Map<string, [metric: string, unit: string, Direction]>([
  ['latency', ['time', 'ns', 'smaller']],
  ['throughput', ['throughput', '/s', 'bigger']],
  ['build-time', ['build-time', 's', 'smaller']],
  ['file-size', ['size', 'B', 'smaller']],
  ['instructions', ['instructions', '', 'smaller']],
  ['estimated-cycles', ['estimated cycles', '', 'smaller']],
]);
const TYPICAL = ['value', 'typical', 'median', 'mean'];
const BOUNDS = ['lower_value', 'upper_value'];

const valuesOf = (parent: unknown): unknown[] =>
  typeof parent === 'object' && parent !== null && !Array.isArray(parent) ? Object.values(parent) : [];

function isBenchmark(value: unknown): boolean {
  if (Array.isArray(value)) return peek(value, 0, 'measures') !== undefined;
  return valuesOf(value).length > 0 && valuesOf(value).every((one) => peek(one, 'value') !== undefined);
}

/** The Bencher Metric Format. */
export const bencher: Format = {
  name: 'bencher',
  json: {
    hasCommonShape: true,
    recognises: (document) => isBenchmark(valuesOf(document)[0]) && peek(document, 'root_group') === undefined,
    read: (documents) =>
      documents
        .flatMap((document) => Object.entries(decode(schema, document)))
        .flatMap(([name, own]) => (Array.isArray(own) ? own : [{ measures: own }]).map((one) => entryOf(name, one))),
  },
};

function entryOf(benchmark: string, { parameters, measures }: z.infer<typeof variantSchema>): Entry {
  const settings = Object.entries(parameters ?? {}).map(([key, value]) => `${key}: ${value}`);
  const name = settings.length > 0 ? `${benchmark}(${settings.sort().join(', ')})` : benchmark;
  const all = Object.entries(measures).flatMap(([key, figures]) => measuresOf(key, figures));
  return all.length > 0 ? { name, identity: name, measures: all } : { name, failure: 'It has no measures.' };
}

function measuresOf(key: string, figures: Record<string, Amount>): Measure[] {
  const [metric, unit, direction] = BUILT_IN.get(key.toLowerCase().replaceAll(' ', '-')) ?? [key, '', null];
  const typical = TYPICAL.find((name) => name in figures);
  const percentiles = Object.keys(figures).filter((name) => /^p\d/.test(name));
  const names = typical ? [typical, ...percentiles] : Object.keys(figures).filter((name) => !BOUNDS.includes(name));
  return names.map((name) => measure(name === typical ? metric : `${metric} ${name}`, figures[name], unit, direction));
}
