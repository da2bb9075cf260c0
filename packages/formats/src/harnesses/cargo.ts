import type { Entry, Format, Warn } from '../format.js';
import { excerpt } from '../format-error.js';
import type { Log } from '../log.js';
import { isCriterionLine, readCriterion } from './criterion.js';
import { isDivanLine, readDivan } from './divan.js';
import { isLibtestLine, readLibtest } from './libtest.js';
import { failureIn } from './rust-panic.js';

interface Target {
  /** The program that cargo ran, without its hash. Null where the log lacks cargo's own lines. */
  name: string | null;
  /** Two crates of a workspace may each have a target of one name. */
  namesake: number;
  log: Log;
}

// The hash depends on the checkout.
const RUNNING = /^Running\s.*[\\/]deps[\\/](([\w.-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?)\)?$/;
const NEW_RUN = /^Finished\s.*target\(s\)/;
/** A number with a unit or a label, as another harness would print a result. */
const FIGURE = /\d ?(?:[nuµμm]?s|cycles)\b|^[\w ]{1,30}: +\d[\d,.]*(?:$|[ |])/;

// One `cargo bench` may run several harnesses, so either name reads all of its log.
export const criterion: Format = {
  name: 'criterion',
  log: { recognises: (log) => log.some(({ text }) => isCriterionLine(text)), read },
};
export const libtest: Format = {
  name: 'libtest',
  log: { recognises: (log) => log.some(({ text }) => isLibtestLine(text) || isDivanLine(text)), read },
};

function read(log: Log, warn: Warn): Entry[] {
  return targetsOf(log).flatMap(({ name: target, namesake, log }) => {
    const own = [readLibtest(log, warn), readDivan(log)].flatMap((entries) => (target ? entries : asRuns(entries)));
    const entries = own.concat(readCriterion(log, warn));
    const named = entries.map((entry) => {
      if (!target) return entry;
      const sharedName = entry.sharedName && `${target}::${entry.sharedName}`;
      const name = `${target}::${entry.name}`;
      return { ...entry, name, sharedName, identity: `${namesake}\0${name}` };
    });
    const unread =
      entries.length === 0 ? unreadIn(log, target) : log.find(({ text }) => /^Instructions: +\d/.test(text));
    if (unread) {
      const where = `line ${unread.number} shows: ${excerpt(unread.text)}`;
      warn(
        `${target ?? 'The log'} has results that are not from criterion, libtest or divan, and are left out, as ${where}`,
      );
    }
    const hasStopped = log.some(({ text }) => /^error: (?:bench failed|could not compile)/.test(text));
    if (!hasStopped || entries.some((entry) => 'failure' in entry)) return named;
    return [...named, { name: target ?? 'cargo bench', failure: failureIn(log) }];
  });
}

/** A line that shows that a target with no results did measure something. */
function unreadIn(log: Log, target: string | null): Log[number] | undefined {
  const isOthers = (text: string): boolean => !NEW_RUN.test(text) && !/^(?:test |Warning: )/.test(text);
  return log.find(({ text }) => (target ? FIGURE.test(text) && isOthers(text) : /^Instructions: +\d/.test(text)));
}

/** With no word of its programs, a log holds several runs if a whole list of names comes again. */
function asRuns(entries: Entry[]): Entry[] {
  const names = [...new Set(entries.map(({ name }) => name))];
  const isRepeated = names.length > 1 && entries.every(({ name }, index) => name === names[index % names.length]);
  return isRepeated && entries.length % names.length === 0
    ? entries.map((entry) => ({ ...entry, identity: entry.name }))
    : entries;
}

function targetsOf(log: Log): Target[] {
  let current: Target = { name: null, namesake: 0, log: [] };
  const targets = [current];
  const programs = new Map<string, string[]>();
  for (const line of log) {
    // A rebuild between two runs may change the hashes.
    if (NEW_RUN.test(line.text)) programs.clear();
    const [, program, name] = RUNNING.exec(line.text) ?? [];
    if (program === undefined || name === undefined) {
      current.log.push(line);
      continue;
    }
    const namesakes = programs.get(name) ?? [];
    if (!namesakes.includes(program)) programs.set(name, namesakes.concat(program));
    current = { name, namesake: programs.get(name)?.indexOf(program) ?? 0, log: [] };
    targets.push(current);
  }
  return targets;
}
