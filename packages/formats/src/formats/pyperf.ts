import { mean, median } from '@perfbot/stats';
import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { decode, peek } from '../json-shape.js';
import type { Log } from '../log.js';
import { measure, metricOf, typicalTime } from '../units.js';

const metadataSchema = z
  .object({ name: z.string().optional(), unit: z.enum(['second', 'byte', 'integer']).optional() })
  .optional();
const runSchema = z.object({ values: z.array(z.number()).optional() });
const schema = z.object({
  metadata: metadataSchema,
  benchmarks: z.array(z.object({ metadata: metadataSchema, runs: z.array(runSchema) })),
});

const SUMMARY = /(?:^|: )Mean \+- std dev: ([\d.]+) (\w+) \+- /;

export const pyperf: Format = {
  name: 'pyperf',
  json: {
    recognises: (document) => Array.isArray(peek(document, 'benchmarks', 0, 'runs')),
    read: (documents) => documents.flatMap((document) => entriesOf(decode(schema, document))),
  },
  log: { recognises: (log) => log.some(({ text }) => SUMMARY.test(text)), read },
};

/** What all benchmarks have in common is written once. A value is already that of one call. */
function entriesOf({ metadata: common, benchmarks }: z.infer<typeof schema>): Entry[] {
  return benchmarks.map(({ metadata, runs }) => {
    const { name = 'timeit', unit = 'second' } = { ...common, ...metadata };
    const values = runs.flatMap((run) => run.values ?? []);
    if (values.length === 0) return { name, failure: 'It has only warm-ups.' };
    if (unit === 'second') return { name, measures: [typicalTime(median(values), mean(values), 's')] };
    const other =
      unit === 'byte' ? measure('memory', median(values), 'B', 'smaller') : measure('value', median(values), '');
    return { name, measures: [other] };
  });
}

function read(log: Log): Entry[] {
  return log.flatMap(({ text, number }) => {
    const found = SUMMARY.exec(text);
    if (!found) return [];
    const [, amount, unit = ''] = found;
    const main = measure(metricOf(unit) === 'time' ? 'time' : 'memory', amount, unit, 'smaller');
    return { name: text.slice(0, found.index) || 'timeit', line: number, measures: [main] };
  });
}
