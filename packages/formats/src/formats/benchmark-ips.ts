import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { type Log, UNFINISHED } from '../log.js';
import { errorsIn } from '../tool-error.js';
import { measure } from '../units.js';

const schema = z.array(z.object({ name: z.coerce.string(), ips: amountSchema }));

/** What follows the figure in `addition  5.782M (±15.0%) i/s`, and in its warm-up's `140.636k i/100ms`. */
const RESULT = /\((?:±|\+\/-|Â±)[^()]{1,12}%\) i\/s/;
const WARM_UP = / i\/100ms$/;
const FIGURE = /^([\d.]+)([kMBTQ]?)$/;
const SCALES = ['', 'k', 'M', 'B', 'T', 'Q'];

export const benchmarkIps: Format = {
  name: 'benchmark-ips',
  json: {
    recognises: (document) => Array.isArray(document) && peek(document, 0, 'ips') !== undefined,
    read: (documents) =>
      documents
        .flatMap((document) => decode(schema, document))
        .map(({ name, ips }) => ({ name, measures: [measure('time', ips, 'ops/s')] })),
  },
  log: { recognises: (log) => log.some(({ text }) => RESULT.test(text) || WARM_UP.test(text)), read },
};

function read(log: Log): Entry[] {
  const entries: Entry[] = [];
  const unfinished = new Set<string>();
  for (const [index, { text, number }] of log.entries()) {
    const result = text.search(RESULT);
    const end = result === -1 ? text.search(WARM_UP) : result;
    if (end === -1) continue;
    const start = text.slice(0, end).trimEnd();
    const gap = start.lastIndexOf(' ') + 1;
    const [, amount = start.slice(gap), scale = ''] = FIGURE.exec(start.slice(gap)) ?? [];
    // A long label has the line above to itself.
    const name = start.slice(0, gap).trim() || (log[index - 1]?.text ?? '');
    if (result === -1) unfinished.add(name);
    else {
      unfinished.delete(name);
      const time = { ...measure('time', amount, 'ops/s'), factor: 1000 ** SCALES.indexOf(scale) };
      entries.push({ name, line: number, measures: [time] });
    }
  }
  const failure = (unfinished.size > 0 && errorsIn(log)) || UNFINISHED;
  return [...entries, ...[...unfinished].map((name) => ({ name, failure }))];
}
