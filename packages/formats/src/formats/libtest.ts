import type { Entry, Measure, Warn } from '../format.js';
import { type Line, type Log, strayResult, whyUnread } from '../log.js';
import { directionOf, measure, metricOf } from '../units.js';
import { failureIn, panicIn } from './rust-panic.js';

const RESULT = /^bench: *(\S+(?: \d{3}\S*){0,6}) +([^\s\d]\S*)( *\((?:\+\/-|±)[^)]*\))?(?: *= *(\S+) MB\/s)?/;
/** A result that a warning has parted from its name. */
const LATE_RESULT = /^(?:bench: *)?\d[\d,.]* \S+\/iter \(\+\/-/;
const FAILURE_HEADING = /^---- (.+) stdout ----$/;
/** How far below its heading, or its name, a panic is looked for. */
const PANIC_LINES = 50;

export function isLibtestLine(text: string): boolean {
  return (
    /^(?:running \d+ (?:tests?|benchmarks?)$|test result: )/.test(text) ||
    /^test .* \.\.\. bench:/.test(text) ||
    LATE_RESULT.test(text)
  );
}

/** Lines such as `test name ... bench: 1,234 ns/iter (+/- 56)`, which criterion can write too. */
export function readLibtest(log: Log, warn: Warn): Entry[] {
  const entries: Entry[] = [];
  const panics = panicsByName(log);
  // The name is printed before the benchmark runs, so its own output may come before its result.
  let running: { name: string; index: number } | null = null;
  const since = (index: number): Log => log.slice(index, index + PANIC_LINES);
  const abandon = (): void => {
    if (running) entries.push({ name: running.name, failure: failureIn(since(running.index)) });
  };

  for (const [index, line] of log.entries()) {
    const { name, rest } = split(line);
    if (name !== null) {
      abandon();
      running = { name, index };
    }
    const result = rest.lastIndexOf('bench:');
    if (!running) {
      if (/bench: *\d/.test(rest) && rest.includes('/iter')) warn(strayResult(line));
      continue;
    }
    if (
      /^bench: *(?:$|\p{L})/u.test(rest) &&
      log.slice(index + 1, index + 4).some(({ text }) => /^\d/.test(text) && LATE_RESULT.test(text))
    )
      continue;
    if (result !== -1 && (result === 0 || rest.includes('(+/-'))) {
      entries.push(entryOf(running.name, rest.slice(result), line));
    } else if (LATE_RESULT.test(rest)) {
      entries.push(entryOf(running.name, `bench: ${rest}`, line));
    } else if (/^FAILED\b/.test(rest)) {
      const failure = panics.get(running.name) ?? panicIn(log.slice(running.index, index)) ?? 'It failed.';
      entries.push({ name: running.name, failure });
    } else if (!/^(?:ok(?:$| <)|ignored(?:$|,))/.test(rest)) {
      continue;
    }
    running = null;
  }
  abandon();
  return entries;
}

function split({ text, isOpen }: Line): { name: string | null; rest: string } {
  if (!text.startsWith('test ') || 'test result:'.startsWith(text.slice(0, 12))) return { name: null, rest: text };
  const beforeResult = text.lastIndexOf(' ... bench:');
  const dots = beforeResult === -1 ? `${text} `.indexOf(' ... ') : beforeResult;
  if (dots !== -1) return { name: text.slice(5, dots).trim(), rest: text.slice(dots + 4).trim() };
  if (!isOpen) return { name: null, rest: text };
  const cut = text.slice(5).replace(/ \.{1,2}$/, '');
  return { name: cut.trim(), rest: '' };
}

function entryOf(name: string, text: string, line: Line): Entry {
  const [, amount, unit, deviation, throughput] = RESULT.exec(text.replaceAll('\t', ' ')) ?? [];
  if (unit === undefined || (line.isOpen && !deviation)) return { name, failure: whyUnread(line) };
  const main = measure(metricOf(unit), amount, unit, directionOf(unit, 'smaller'));
  // Whole nanoseconds hide whether 21 and 22 are any way apart.
  const grain = unit === 'ns/iter' && !amount?.includes('.') ? 0.5 : undefined;
  const measures: Measure[] = [{ ...main, groupsThousands: true, grain }];
  if (throughput) measures.push(measure('throughput', throughput, 'MB/s'));
  return { name, line: line.number, measures };
}

function panicsByName(log: Log): Map<string, string | null> {
  const panics = new Map<string, string | null>();
  for (const [index, { text }] of log.entries()) {
    const name = FAILURE_HEADING.exec(text)?.[1];
    if (name) panics.set(name, panicIn(log.slice(index, index + PANIC_LINES)));
  }
  return panics;
}
