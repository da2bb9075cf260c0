import { mean, median } from '@perfbot/stats';
import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { decode, peek } from '../json-shape.js';
import type { Log } from '../log.js';
import { measure, metricOf, typicalTime } from '../units.js';

const metadataSchema = z
  .object({ name: z.string().optional(), unit: z.enum(['second', 'byte', 'integer']).optional() })
  .optional();
const valuesSchema = z.array(z.number()).optional();
// `samples` and `common_metadata` are those of versions before 1.0.
const runSchema = z.object({ values: valuesSchema, samples: valuesSchema });
const schema = z.object({
  metadata: metadataSchema,
  benchmarks: z.array(
    z.object({ metadata: metadataSchema, common_metadata: metadataSchema, runs: z.array(runSchema) }),
  ),
});

/** A comparison goes on with a second figure. */
const SUMMARY = /(?:^|: )(?:Mean|Median) \+- std dev: +([\d.]+) (\w+) \+- [\d.]+ \w+$/;
/** pyperformance's, above a result that has no name. */
const HEADING = /^### (.+) ###$/;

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
  return benchmarks.map(({ metadata, common_metadata: old, runs }) => {
    const { name = 'timeit', unit = 'second' } = { ...common, ...old, ...metadata };
    const values = runs.flatMap((run) => run.values ?? run.samples ?? []);
    if (values.length === 0) return { name, failure: 'It has only warm-ups.' };
    if (unit === 'second') return { name, measures: [typicalTime(median(values), mean(values), 's')] };
    const other =
      unit === 'byte' ? measure('memory', median(values), 'B', 'smaller') : measure('value', median(values), '');
    return { name, measures: [other] };
  });
}

function read(log: Log): Entry[] {
  const names = new Set<string>();
  return log.flatMap(({ text, number }, index) => {
    const found = SUMMARY.exec(text);
    if (!found) return [];
    const [, amount, unit = ''] = found;
    const main = measure(metricOf(unit) === 'time' ? 'time' : 'memory', amount, unit, 'smaller');
    const heading = HEADING.exec(log[index - 1]?.text ?? '')?.[1];
    const name = text.slice(0, found.index) || heading || 'timeit';
    // Its report repeats what each benchmark has printed.
    if (name === heading && names.has(name)) return [];
    names.add(name);
    return { name, line: number, measures: [main] };
  });
}
