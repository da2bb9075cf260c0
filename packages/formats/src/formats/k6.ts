import { z } from 'zod';
import { inCommonUnit, scaled } from '../common-unit.js';
import type { Entry, Format, Measure } from '../format.js';
import { decode } from '../json-shape.js';
import type { Log } from '../log.js';
import { measure } from '../units.js';
import { wholeAmount } from '../written-amount.js';
import { type Export, exportsIn, isK6Json } from './k6-json.js';

/** Parts of a request that `http_req_duration` sums up, and what only tells how large the test was. */
const LEFT_OUT =
  /^(?:http_req_(?:blocked|connecting|tls_handshaking|sending|waiting|receiving)|vus(?:_max)?|data_\w+|checks_(?:total|failed))(?:$|\{)/;
const BUILT_IN_TIME = /^(?:(?:\w+_req|iteration|group|ws_session)_duration|ws_connecting|ws_ping)(?:$|\{)/;
const SHARES: [RegExp, Measure['direction']][] = [
  [/^checks(?:$|\{)/, 'bigger'],
  [/^\w*http_req_failed(?:$|\{)/, 'smaller'],
];
const ROW = /^(?:[✓✗] )?(\w+|\{ .{1,200} \})\.{2,}: (.+)$/;

/** One of k6's metrics, by the names of its figures in the summary. Times are in milliseconds. */
interface Summary {
  name: string;
  isTime: boolean;
  figures: Record<string, unknown>;
}

export const k6: Format = {
  name: 'k6',
  json: {
    recognises: isK6Json,
    read: (documents) => exportsIn(documents).flatMap(summariesOf).flatMap(entryOf),
  },
  log: {
    recognises: (log) => log.some(({ text }) => /^(?:[✓✗] )?(?:iteration|http_req)_duration\.+: \S+=/.test(text)),
    read: (log) => summariesIn(log).flatMap(entryOf),
  },
};

/** `handleSummary` is given the figures under `values`, and `--summary-export` writes them bare. */
function summariesOf({ metrics }: Export): Summary[] {
  const summaries = Object.entries(metrics).map(([name, metric]) => ({
    name,
    isTime: metric.contains === 'time' || BUILT_IN_TIME.test(name),
    figures: decode(z.record(z.string(), z.unknown()), metric.values ?? metric),
  }));
  // k6 writes them in any order.
  return summaries.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

function summariesIn(log: Log): Summary[] {
  // The full summary repeats its metrics for each scenario and group.
  const parts = log.findIndex(({ text }) => /^█ (?:SCENARIO|GROUP): /.test(text));
  let parent = '';
  return log.slice(0, parts === -1 ? undefined : parts).flatMap(({ text, isOpen }) => {
    const [, label, rest = ''] = (!isOpen && ROW.exec(text)) || [];
    if (label === undefined) return [];
    const isPart = label.startsWith('{');
    if (!isPart) parent = label === 'checks_succeeded' ? 'checks' : label;
    return { name: isPart ? `${parent}{${label.slice(2, -2)}}` : parent, ...figuresIn(rest.slice(0, 1000)) };
  });
}

function figuresIn(text: string): Omit<Summary, 'name'> {
  const [, percent] = /^([\d.]+)%/.exec(text) ?? [];
  if (percent) return { isTime: false, figures: { passes: 0, rate: Number(percent) / 100 } };
  const [, count, rate] = /^([\d.]+) +([\d.]+)\/s$/.exec(text) ?? [];
  if (rate) return { isTime: false, figures: { count: Number(count), rate: Number(rate) } };
  const amounts = text.split(/ +/).flatMap((word) => {
    const [key = '', written] = word.split('=');
    const amount = written && wholeAmount(written, /\d$/.test(written) ? '' : 'ms');
    return amount ? { key, ...amount } : [];
  });
  const inMilliseconds = ({ value, unit }: (typeof amounts)[number]): number =>
    unit === '' ? value : scaled(inCommonUnit(value, unit).value, 1e-6);
  return {
    isTime: amounts.some(({ unit }) => unit !== ''),
    figures: Object.fromEntries(amounts.map((amount) => [amount.key, inMilliseconds(amount)])),
  };
}

function entryOf({ name, isTime, figures }: Summary): Entry[] {
  if (LEFT_OUT.test(name)) return [];
  const numberOf = (key: string): number | undefined => {
    const figure = figures[key];
    return typeof figure === 'number' ? figure : undefined;
  };
  if ('passes' in figures) {
    const share = { amount: numberOf('rate') ?? numberOf('value'), factor: 100 };
    const direction = SHARES.find(([pattern]) => pattern.test(name))?.[1] ?? null;
    return [{ name, measures: [{ ...measure('rate', null, '%', direction), ...share }] }];
  }
  if ('count' in figures && 'rate' in figures) {
    const isWork = /^(?:http_reqs|iterations)(?:$|\{)/.test(name);
    return [{ name, measures: [measure('rate', numberOf('rate'), '/s', isWork ? 'bigger' : null)] }];
  }
  const typical = ['med', 'avg', 'value'].find((key) => key in figures);
  const keys = [...(typical ? [typical] : []), ...Object.keys(figures).filter((key) => /^p\(?\d/.test(key))];
  const main = isTime ? 'time' : 'value';
  const measures = keys.map((key) =>
    measure(key === typical ? main : key.replace(/[()]/g, ''), numberOf(key), isTime ? 'ms' : ''),
  );
  return measures.length > 0 ? [{ name, measures }] : [];
}
