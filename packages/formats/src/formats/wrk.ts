import type { Entry, Format, Measure, Warn } from '../format.js';
import { type Log, UNFINISHED } from '../log.js';
import { measure } from '../units.js';

const START = /^Running \w+ test @ (\S+)$/;
const TIME = String.raw`([\d.]+)(us|ms|s|m|h)`;
const LATENCY = new RegExp(`^Latency +${TIME} `);
const PERCENTILE = new RegExp(String.raw`^(50|90|99)(?:\.0+)?% +${TIME}$`);
/** Refusals are quick, so more of them would read as a gain. */
const MOST_ERRORS = 0.01;

export const wrk: Format = {
  name: 'wrk',
  log: {
    recognises: (log) => log.some(({ text }) => START.test(text)),
    read(log, warn) {
      const starts = log.flatMap(({ text }, index) => (START.test(text) ? index : []));
      return starts.map((start, index) => entryOf(log.slice(start, starts[index + 1]), warn));
    },
  },
};

const timeOf = (metric: string, [amount, unit = '']: string[]): Measure =>
  measure(metric, amount, unit === 'm' ? 'min' : unit);

function entryOf(log: Log, warn: Warn): Entry {
  const find = (pattern: RegExp): string[] =>
    log.flatMap(({ text, isOpen }) => (!isOpen && pattern.exec(text)?.slice(1)) || []);
  const name = START.exec(log[0]?.text ?? '')?.[1] ?? '';
  const [latency, [rate]] = [find(LATENCY), find(/^Requests\/sec: +([\d.]+)$/)];
  if (latency.length === 0 || rate === undefined) return { name, failure: UNFINISHED };

  const requests = Number(find(/^(\d+) requests in /)[0]);
  const errors = [
    ...find(/^Non-2xx or 3xx responses: (\d+)$/),
    ...find(/^Socket errors: connect (\d+), read (\d+), write (\d+), timeout (\d+)$/),
  ].reduce((total, count) => total + Number(count), 0);
  if (requests === 0) return { name, failure: 'No request was answered.' };
  if (errors > MOST_ERRORS * requests) return { name, failure: `It had ${errors} errors in ${requests} requests.` };
  if (errors > 0) warn(`Some requests to ${name} failed.`);

  const percentiles = new Map<string, Measure>();
  for (const { text } of log) {
    const [, percent, ...time] = PERCENTILE.exec(text) ?? [];
    if (percent && !percentiles.has(percent)) percentiles.set(percent, timeOf(`p${percent}`, time));
  }
  const measures = [timeOf('time', latency), measure('requests', rate, 'req/s'), ...percentiles.values()];
  return { name, line: log[0]?.number, measures };
}
