import { inCommonUnit } from '../common-unit.js';
import type { Entry, Measure, Warn } from '../format.js';
import { excerpt } from '../format-error.js';
import { type Line, type Log, strayResult, UNFINISHED, whyUnread } from '../log.js';
import type { Direction } from '../reading.js';
import { errorsIn } from '../tool-error.js';
import { counterDirectionOf, directionOf, measure, metricOf } from '../units.js';

type Pair = [amount: string, unit: string];

/** A line with more can't be read, and its benchmark is listed as failed. */
const MAX_METRICS = 200;
const NAME = /^Benchmark(?![a-z])[^ \t]*/;
const VERDICT = /--- (FAIL|SKIP): (Benchmark\S*)/;
const MESSAGE = /^\S+\.go:\d+: /;
const CRASH = /(?:^|\t)((?:panic|fatal error|signal): .*|\*\*\* Test killed.*|exit status \d+$)/;
const STACK_FRAME = /^\S+?\.(Benchmark(?![a-z])\w*)[.(]/;
const NUMBER = /^[-+]?(?:[\d.][\d.,'’_\u00a0\u2009\u202f]*(?:e[-+]?\d+)?|NaN|Inf)$/i;
const KNOWN_UNITS = new Map<string, [metric: string, unit: string]>([
  ['B/op', ['allocated', 'B']],
  ['allocs/op', ['allocations', '']],
  ['MB/s', ['throughput', 'MB/s']],
]);

/** The benchmarks in one package's part of a log. A failure of the package as a whole has an empty name. */
export function readPackage(log: Log, directions: Map<string, Direction>, warn: Warn): Entry[] {
  const entries: Entry[] = [];
  const wholeUnits = new Set(KNOWN_UNITS.keys());
  const crash = crashOf(log);
  // Go prints a name, runs the benchmark and then ends the line, so the benchmark's own output may come between.
  // With -v it also announces each name on a line of its own, even one that only holds sub-benchmarks.
  let running: { name: string; line: Line; isAnnouncement: boolean } | null = null;

  for (const [index, line] of log.entries()) {
    const { text } = line;
    const [, verdict, subject] = VERDICT.exec(text) ?? [];
    if (subject) {
      const reason = messageNear(log, index, running?.isAnnouncement ?? false);
      // A benchmark fails along with its sub-benchmark, which is the one to report.
      const isParent = entries.at(-1)?.name.startsWith(`${subject}/`) && !reason;
      if (verdict === 'SKIP') entries.push({ name: subject, skip: reason ?? 'It skipped itself.' });
      else if (!isParent) entries.push({ name: subject, failure: reason ?? 'It reported a failure.' });
      running = null;
      continue;
    }

    const own = fromName(text);
    const printed = NAME.exec(own)?.[0];
    const rest = own.slice(printed?.length ?? 0);
    const name: string | undefined = printed ?? running?.name;
    const result = name === undefined ? null : (resultOf(rest) ?? resultOf(afterOutput(rest)));
    const startsRun = printed !== undefined && (result !== null || /^(?:$| *\t| +[\d.,]+(?: +[\d.,]|$))/.test(rest));
    if (startsRun && running && !running.isAnnouncement) {
      entries.push({ name: running.name, failure: whyUnread(running.line) });
    }

    // A last line with no line break is whole if it ends with what is surely a whole unit.
    const lastUnit = result?.pairs.at(-1)?.[1] ?? '';
    const isWhole = !line.isOpen || lastUnit.endsWith('/op') || wholeUnits.has(lastUnit);
    if (name !== undefined && result && isWhole && (printed || rest.includes('\t'))) {
      for (const [, unit] of result.pairs) wholeUnits.add(unit);
      // A benchmark that is panicking may still print a row, of no iterations.
      if (result.count === '0') entries.push({ name, failure: crash ?? 'It finished no iterations.' });
      else entries.push({ name, line: line.number, measures: measuresOf(result.pairs, directions) });
      running = null;
    } else if (startsRun) {
      running = { name: printed, line, isAnnouncement: rest === '' };
    } else if (text.includes(' ns/op') && !MESSAGE.test(text) && !line.isOpen) {
      warn(strayResult(line));
    } else if (text === 'PASS' && running?.isAnnouncement) {
      running = null;
    }
  }

  const hasEnded = log.some(({ text }) => /^(?:PASS$|ok\s)/.test(text));
  if (running) {
    entries.push({ name: running.name, failure: crash ?? (hasEnded ? whyUnread(running.line) : UNFINISHED) });
  }
  return entries.concat(unexplainedFailure(log, entries, crash));
}

/** Output with no line break of its own is followed at once by the next name, and a tab. */
function fromName(text: string): string {
  const before = text.slice(0, Math.max(0, text.indexOf('\t'))).trimEnd();
  const word = before.lastIndexOf(' ') + 1;
  const start = before.slice(word).search(/Benchmark(?![a-z])/);
  return start === -1 || NAME.test(text) || MESSAGE.test(text) ? text : text.slice(word + start);
}

/** The count of iterations, and then pairs of a number and a unit. */
function resultOf(text: string): { count: string; pairs: Pair[] } | null {
  const [count = '', ...fields] = text.trim().split(/[ \t]+/, 2 * MAX_METRICS + 2);
  if (!NUMBER.test(count) || fields.length === 0) return null;
  const pairs: Pair[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [amount = '', unit] = fields.slice(index, index + 2);
    if (unit === undefined || !NUMBER.test(amount) || NUMBER.test(unit)) return null;
    pairs.push([amount, unit]);
  }
  return { count, pairs };
}

/** Output with no line break of its own is followed at once by the count, and a tab. */
function afterOutput(text: string): string {
  const start = text.search(/\d\t *[\d.]+ ns\/op/);
  return start === -1 ? '' : `1${text.slice(start + 1)}`;
}

function measuresOf(pairs: Pair[], directions: Map<string, Direction>): Measure[] {
  return pairs.map(([amount, printed], index) => {
    const own = index === 0 ? metricOf(printed) : counterNameOf(printed);
    const [metric, unit] = KNOWN_UNITS.get(printed) ?? [own, printed];
    const direction = index === 0 ? directionOf(printed) : counterDirectionOf(printed);
    return measure(metric, amount, unit, directions.get(printed) ?? direction);
  });
}

/** The same for units that convert, and never that of the benchmark's own time. */
function counterNameOf(unit: string): string {
  const common = inCommonUnit(1, unit).unit;
  return common === 'ns' && unit.includes('/') ? 'ns/op' : common;
}

/** What a benchmark logged follows its verdict, and with -v comes before it. */
function messageNear(log: Log, index: number, isVerbose: boolean): string | null {
  const text = log[isVerbose ? index - 1 : index + 1]?.text ?? '';
  return MESSAGE.test(text) ? excerpt(text) : null;
}

function crashOf(log: Log): string | null {
  const reason = CRASH.exec(log.find(({ text }) => CRASH.test(text))?.text ?? '')?.[1];
  return reason === undefined ? null : excerpt(reason);
}

/** A panic before any name was printed, a failed test or a failed build. */
function unexplainedFailure(log: Log, entries: Entry[], crash: string | null): Entry[] {
  const footer = log.findLast(({ text }) => /^FAIL\s/.test(text));
  const reasons = entries.flatMap((entry) => ('failure' in entry ? [entry.failure] : []));
  const frame = log.find(({ text }) => STACK_FRAME.test(text));
  if (frame && crash?.match(/^(?:panic|fatal error)/) && !reasons.includes(crash)) {
    return [{ name: STACK_FRAME.exec(frame.text)?.[1] ?? '', failure: crash }];
  }
  if (!footer || reasons.length > 0) return [];
  const failedTest = log.find(({ text }) => text.startsWith('--- FAIL: '))?.text;
  return [
    { name: '', failure: excerpt(failedTest ?? errorsIn(log) ?? crash ?? footer.text.replace(/\s+/g, ' '), 600) },
  ];
}
