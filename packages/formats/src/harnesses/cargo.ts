import type { Entry, Format, Warn } from '../format.js';
import type { Log } from '../log.js';
import { isCriterionLine, readCriterion } from './criterion.js';
import { isLibtestLine, readLibtest } from './libtest.js';
import { failureIn } from './rust-panic.js';

interface Target {
  /** The file that cargo ran, such as `parser-5f0c2a91d37be648`. Null where the log lacks cargo's own lines. */
  program: string | null;
  log: Log;
}

const RUNNING = /^Running\s.*[\\/]deps[\\/]([\w.-]+)\)?$/;

// One `cargo bench` may run both harnesses, so either name reads all of its log.
export const criterion: Format = { name: 'criterion', log: { recognises: hasCriterion, read } };
export const libtest: Format = {
  name: 'libtest',
  log: { recognises: (log) => log.some(({ text }) => isLibtestLine(text)), read },
};

function hasCriterion(log: Log): boolean {
  return log.some(({ text }) => isCriterionLine(text));
}

function read(log: Log, warn: Warn): Entry[] {
  return targetsOf(log).flatMap(({ program, log }) => {
    const entries = readLibtest(log, warn).concat(readCriterion(log, warn));
    // The hash depends on the checkout.
    const target = program?.replace(/(?:-[0-9a-f]{16})?(?:\.exe)?$/, '');
    const named = entries.map((entry) =>
      target ? { ...entry, name: `${target}::${entry.name}`, identity: `${program}\0${entry.name}` } : entry,
    );
    const hasStopped = log.some(({ text }) => /^error: (?:bench failed|could not compile)/.test(text));
    if (!hasStopped || entries.some((entry) => 'failure' in entry)) return named;
    return [...named, { name: target ?? 'cargo bench', failure: failureIn(log) }];
  });
}

function targetsOf(log: Log): Target[] {
  let current: Target = { program: null, log: [] };
  const targets = [current];
  for (const line of log) {
    const program = RUNNING.exec(line.text)?.[1];
    if (program === undefined) {
      current.log.push(line);
    } else {
      current = { program, log: [] };
      targets.push(current);
    }
  }
  return targets;
}
