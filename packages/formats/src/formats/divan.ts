import { inCommonUnit } from '../common-unit.js';
import type { Entry, Measure } from '../format.js';
import { type Log, whyUnread } from '../log.js';
import { measure } from '../units.js';
import { failureIn } from './rust-panic.js';

const HEADING = /\sfastest +│ slowest +│ median +│ mean +│/;
const BRANCH = /^([│ ]*)[├╰]─ /;
const AMOUNT = /^([\d.]+)(?: (\S+))?$/;
const RATE = /^([KMGTP]?)(item\/s|char\/s|Hz)$/;
const RATE_METRICS: Record<string, string> = { 'item/s': 'items', 'char/s': 'characters', Hz: 'cycles' };
/** The metrics of the two rows below each of the allocation profiler's labels. */
const TALLIES: Record<string, string[]> = {
  'alloc:': ['allocations', 'allocated'],
  'grow:': ['reallocations', 'grown'],
  'max alloc:': ['', 'max allocated'],
};
const LEVEL_WIDTH = 3;
const COLUMNS = 6;

export const isDivanLine = (text: string): boolean => HEADING.test(text);

/** Divan's tree, whose leaves are rows such as `├─ name  1.1 µs │ 9.4 µs │ 1.2 µs │ 1.3 µs │ 100 │ 800`. */
export function readDivan(log: Log): Entry[] {
  const first = log.findIndex(({ text }) => isDivanLine(text));
  if (first === -1) return [];
  const entries: Entry[] = [];
  const path: string[] = [];
  const failure = failureIn(log);
  // A benchmark's name is printed before it runs, so its own output may come before its times.
  let isRunning = false;
  let tallies: string[] | null = null;
  for (const line of log.slice(first)) {
    const [branch = '', trunk] = BRANCH.exec(line.text) ?? [];
    const cells = line.text.slice(branch.length).split('│');
    const [start = '', slowest = '', median = ''] = cells.slice(-COLUMNS).map((cell) => cell.trim());
    const [, amount, unit = ''] = (cells.length >= COLUMNS && AMOUNT.exec(median)) || [];
    const timed = (name: string): Entry => ({ name, line: line.number, measures: [measure('time', amount, unit)] });
    const last = entries.at(-1);

    if (trunk !== undefined) {
      // Two spaces at least follow a name.
      const [own = ''] = (cells[0] ?? '').trim().split(/ {2}| (?=\(ignored\))/);
      const depth = Math.round((line.indent - (log[first]?.indent ?? 0) + trunk.length) / LEVEL_WIDTH);
      path.splice(Math.max(0, depth), path.length, own);
      const name = path.join('/');
      [isRunning, tallies] = [cells.length === 1, null];
      if (start.endsWith('(ignored)')) entries.push({ name, skip: 'It is ignored.' });
      else if (unit) entries.push(timed(name));
      else if (slowest) entries.push({ name, failure: whyUnread(line) });
      else if (isRunning) entries.push({ name, failure });
    } else if (isRunning && last && unit && !isDivanLine(line.text)) {
      entries.splice(-1, 1, timed(last.name));
      isRunning = false;
    } else if (last && 'measures' in last && cells.length >= COLUMNS) {
      if (start.endsWith(':')) tallies = [...(TALLIES[start] ?? [])];
      else if (amount) last.measures.push(...(tallies ? tallyOf(tallies.shift(), amount, unit) : rateOf(amount, unit)));
    }
  }
  return entries;
}

/** Divan picks a prefix by the value, so the two sides may have different ones. */
function inPlainUnit(metric: string, amount: string, written: string, direction: Measure['direction']): Measure {
  const { value: factor, unit } = inCommonUnit(1, written.replace(/^KB/, 'kB'));
  return { ...measure(metric, amount, unit, direction), factor };
}

const tallyOf = (metric: string | undefined, amount: string, unit: string): Measure[] =>
  metric ? [inPlainUnit(metric, amount, unit, 'smaller')] : [];

function rateOf(amount: string, unit: string): Measure[] {
  if (unit.endsWith('B/s')) return [inPlainUnit('throughput', amount, unit, 'bigger')];
  const [, prefix = '', counted = ''] = RATE.exec(unit) ?? [];
  const metric = RATE_METRICS[counted];
  const factor = 1000 ** (prefix ? 'KMGTP'.indexOf(prefix) + 1 : 0);
  return metric ? [{ ...measure(metric, amount, `${metric}/s`, 'bigger'), factor }] : [];
}
