import { inCommonUnit } from '../common-unit.js';
import type { Entry, Measure, Warn } from '../format.js';
import { type Log, strayResult, whyUnread } from '../log.js';
import { directionOf, measure, metricOf } from '../units.js';
import { failureIn, panicIn } from './rust-panic.js';

const TIME = /(?<!\S)time:\s+\[/;
const THROUGHPUT = /^thrpt:\s+\[/;
const PHASE = /: (?:Warming up for |Collecting \d+ samples|Analyzing$|Profiling for |Complete \(Analysis)/;
const PROGRESS = 'Benchmarking ';

export function isCriterionLine(text: string): boolean {
  return /time:\s+\[ *\d[\d.,]* /.test(text) || (text.startsWith(PROGRESS) && PHASE.test(text));
}

/** Criterion's own report: lines such as `name  time: [1.1 µs 1.2 µs 1.3 µs]`, among its progress. */
export function readCriterion(log: Log, warn: Warn): Entry[] {
  const entries: Entry[] = [];
  // Progress goes to standard error, so it may be missing, or ahead of the results.
  const unfinished = new Set<string>();
  let announced: string | null = null;
  let above = '';

  for (const line of log) {
    const { text } = line;
    const time = text.search(TIME);
    if (text.startsWith(PROGRESS) && time === -1) {
      const phase = text.search(PHASE);
      const name = text.slice(PROGRESS.length, phase === -1 ? undefined : phase);
      const isCutRepeat = line.isOpen && announced && (announced.startsWith(name) || name.startsWith(`${announced}:`));
      if (!isCutRepeat) announced = name;
      if (phase !== -1) unfinished.add(name);
      continue;
    }

    if (time !== -1 && !(time === 0 && above === 'change:')) {
      // A long name has the line above to itself.
      const name: string = text.slice(0, time).trim() || (unfinished.has(above) ? above : (announced ?? above));
      const estimate = estimateOf(text.slice(time));
      if (name === '') warn(strayResult(line));
      else if (!estimate) entries.push({ name, failure: whyUnread(line) });
      else entries.push({ name, line: line.number, measures: [timeOf(...estimate)] });
      unfinished.delete(name);
      if (announced === name || !unfinished.has(announced ?? '')) announced = null;
    } else if (THROUGHPUT.test(text) && !text.includes('%')) {
      const entry = entries.at(-1);
      const estimate = estimateOf(text);
      if (estimate && entry && 'measures' in entry) entry.measures.push(throughputOf(...estimate));
      else warn(strayResult(line));
    }
    above = text;
  }

  // A benchmark's own output may begin with the same word, so that alone counts only where the run stopped.
  const hasStopped = log.at(-1)?.text.startsWith(PROGRESS) || panicIn(log) !== null;
  if (announced !== null && hasStopped) unfinished.add(announced);
  const failure = failureIn(log);
  // No two benchmarks of one run have the same name, so a name that comes again is another run's.
  return entries
    .concat([...unfinished].map((name) => ({ name, failure })))
    .map((entry) => ({ ...entry, identity: entry.name }));
}

/** The middle of `[low unit estimate unit high unit]`. */
function estimateOf(text: string): [amount: string, unit: string] | null {
  const end = text.indexOf(']');
  const fields = text
    .slice(text.indexOf('[') + 1, end)
    .trim()
    .split(/[ \t]+/);
  const [, , amount, unit] = fields;
  return end !== -1 && fields.length === 6 && amount && unit ? [amount, unit] : null;
}

/** A custom measurement, such as cycles, is also printed as `time`. */
function timeOf(amount: string, unit: string): Measure {
  return measure(metricOf(unit), amount, unit, directionOf(unit, 'smaller'));
}

/** Criterion picks the prefix by the value, so the two sides may have different ones. */
function throughputOf(amount: string, written: string): Measure {
  const { value: factor, unit } = inCommonUnit(1, written);
  return { ...(unit === 'elem/s' ? measure('items', amount, 'items/s') : measure('throughput', amount, unit)), factor };
}
