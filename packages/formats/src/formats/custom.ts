import { z } from 'zod';
import { readings } from '../decimal-notation.js';
import type { Amount, Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import type { Direction } from '../reading.js';
import { directionOf, measure, metricOf } from '../units.js';
import { wholeAmount } from '../written-amount.js';

const schema = z.array(z.object({ name: z.string(), unit: z.string().default(''), value: amountSchema }));

/** The custom JSON of github-action-benchmark, which does not say which way is better. A unit that does has the last word. */
export const customSmaller = customFormat('smaller');
export const customBigger = customFormat('bigger');

function customFormat(direction: Direction): Format {
  return {
    name: `custom-${direction}`,
    hasGroups: true,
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
    .map(({ name, ...written }) => {
      const { value, unit } = amountOf(written.value, written.unit.trim());
      // One name with two kinds of unit is a benchmark with two metrics. With one kind, it is two benchmarks.
      const metric = metricOf(unit);
      const count = (counts.get(`${name}\0${metric}`) ?? 0) + 1;
      counts.set(`${name}\0${metric}`, count);
      const measures = [measure(metric, value, unit, directionOf(unit, direction))];
      return { name, identity: `${name}\0${count}`, measures };
    });
}

/** A script may pass on what a tool printed, such as "1.20k". Text that can't be read stays, to be quoted. */
function amountOf(value: Amount, unit: string): { value: Amount; unit: string } {
  if (typeof value !== 'string' || Object.values(readings(value)).some(Number.isFinite)) return { value, unit };
  return wholeAmount(value.trim(), unit) ?? { value, unit };
}
