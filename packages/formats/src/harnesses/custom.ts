import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import type { Direction } from '../reading.js';
import { measure, metricOf } from '../units.js';

const schema = z.array(z.object({ name: z.string(), unit: z.string().default(''), value: amountSchema }));

/** The custom JSON of github-action-benchmark, which does not say which way is better. */
export const customSmaller = customFormat('smaller');
export const customBigger = customFormat('bigger');

function customFormat(direction: Direction): Format {
  return {
    name: `custom-${direction}`,
    json: {
      recognises: (document) =>
        Array.isArray(document) && (peek(document, 0, 'unit') ?? peek(document, 0, 'value')) !== undefined,
      read: (documents) => read(documents, direction),
    },
  };
}

function read(documents: unknown[], direction: Direction): Entry[] {
  const counts = new Map<string, number>();
  return documents
    .flatMap((document) => decode(schema, document))
    .map(({ name, unit, value }) => {
      // One name with two units is a benchmark with two metrics. With the same unit, it is two benchmarks.
      const metric = metricOf(unit.trim());
      const count = (counts.get(`${name}\0${metric}`) ?? 0) + 1;
      counts.set(`${name}\0${metric}`, count);
      return { name, identity: `${name}\0${count}`, measures: [measure(metric, value, unit.trim(), direction)] };
    });
}
