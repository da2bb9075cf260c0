import type { Entry, Format, Warn } from '../format.js';
import { excerpt } from '../format-error.js';
import type { Line, Log } from '../log.js';
import { isCriterionLine, readCriterion } from './criterion.js';
import { isDivanLine, readDivan } from './divan.js';
import { gungraunJson } from './gungraun.js';
import { isIaiLine, readIai } from './iai.js';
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
/** Criterion numbers the benchmarks of one run that share a name. */
const NUMBERED = / #\d+$/;
const NEW_RUN = /^Finished\s.*target\(s\)/;
/** A number with a unit or a label, as another harness would print a result. */
const FIGURE = /\d ?(?:[nuµμm]?s|cycles)\b|^[\w ]{1,30}: +\d[\d,.]*(?:$|[ |])/;

// One `cargo bench` may run several harnesses, so any of these names reads all of its log.
export const criterion = cargoFormat('criterion', isCriterionLine);
export const libtest = cargoFormat('libtest', isLibtestLine);
export const divan = cargoFormat('divan', isDivanLine);
export const iai = cargoFormat('iai', (text) => isIaiLine(text) && !text.includes('|'));
export const gungraun = {
  ...cargoFormat('gungraun', (text) => isIaiLine(text) && text.includes('|')),
  json: gungraunJson,
};

function cargoFormat(name: string, isOwn: (text: string) => boolean): Format {
  return { name, usesBothStreams: true, log: { recognises: (log) => log.some(({ text }) => isOwn(text)), read } };
}

function read(log: Log, warn: Warn): Entry[] {
  return targetsOf(log).flatMap(({ name: target, namesake, log }) => {
    const own = [readLibtest(log, warn), readDivan(log), readIai(log, target)].flatMap((entries) =>
      target ? entries : asRuns(entries),
    );
    const entries = own.concat(readCriterion(log, warn));
    const names = new Set(entries.map(({ name }) => name));
    const prefix = target ? `${target}::` : '';
    const named = entries.map((entry) => {
      const [name, shared] = [prefix + entry.name, entry.name.replace(NUMBERED, '')];
      const sharedName = shared !== entry.name && names.has(shared) ? prefix + shared : undefined;
      return { ...entry, name, sharedName, identity: target ? `${namesake}\0${name}` : entry.identity };
    });
    const unread = target !== null && entries.length === 0 ? unreadIn(log) : undefined;
    if (unread)
      warn(
        `${target} has results of an unknown harness, which are left out. Line ${unread.number}: ${excerpt(unread.text)}`,
      );
    const hasStopped = log.some(({ text }) => /^error: (?:bench failed|could not compile)/.test(text));
    if (!hasStopped || entries.some((entry) => 'failure' in entry)) return named;
    return [...named, { name: target ?? 'cargo bench', failure: failureIn(log) }];
  });
}

/** A line of another harness's results. */
function unreadIn(log: Log): Line | undefined {
  return log.find(({ text }) => FIGURE.test(text) && !NEW_RUN.test(text) && !/^(?:test |Warning: )/.test(text));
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
