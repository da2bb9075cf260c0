import type { Command } from './command.js';
import { readCommits, readHash, readPullRequest } from './revisions.js';
import { missingValue, refuseOptionLike, twoValues, wrongValue } from './values.js';
import type { WordReader } from './word-reader.js';

export interface Reading {
  reader: WordReader;
  command: Command;
  hasSnippet: boolean;
  repository: string | undefined;
}

interface Option {
  /** As the manual writes them. */
  spellings: string[];
  read: (reading: Reading) => void;
}

/** A comma may be part of a value, so it separates only at the end or before something like `NAME:`. */
const BETWEEN_VARIABLES = /,(?=$|(?:[A-Z][A-Z\d]*(?:_\w+)?|COMPlus_\w+):)/g;
/** A wrong cut here is noticed, because a suite declares its parameters. */
const BETWEEN_PARAMS = /,(?=$|[A-Za-z_]\w*[:=])/g;

const OPTIONS: Option[] = [
  { spellings: ['-pr'], read: readPr },
  { spellings: ['-at'], read: hashFor('at') },
  { spellings: ['-commits'], read: (reading) => addCommits('-commits', reading) },
  { spellings: ['-commit'], read: (reading) => addCommits('-commit', reading) },
  { spellings: ['-suite'], read: readSuites },
  { spellings: ['-param'], read: readParams },
  { spellings: ['-config'], read: hashFor('config') },
  { spellings: ['--filter', '-f'], read: readFilters },
  { spellings: ['--envvars'], read: readVariables },
  { spellings: ['-profiler', '-profile', '-perf'], read: switchOn('profile') },
  { spellings: ['-perf_events', '-perf-events'], read: readPerfEvents },
  { spellings: ['-precise'], read: switchOn('precise') },
  { spellings: ['-self'], read: switchOn('self') },
];

export const OPTION_SPELLINGS: readonly string[] = OPTIONS.flatMap(({ spellings }) => spellings);

/** One of perfbot's own options, by its name in lower case and without dashes. */
export function findOption(name: string): Option | undefined {
  return OPTIONS.find(({ spellings }) => spellings.includes(`-${name}`) || spellings.includes(`--${name}`));
}

function switchOn(flag: 'profile' | 'precise' | 'self'): Option['read'] {
  return ({ command }) => {
    command[flag] = true;
  };
}

function readPr({ reader, command, repository }: Reading): void {
  const pr = readPullRequest(reader, repository);
  if (command.pr !== null && command.pr !== pr) throw twoValues('-pr', String(command.pr), String(pr));
  command.pr = pr;
}

function hashFor(field: 'at' | 'config'): Option['read'] {
  return ({ reader, command, repository }) => {
    const hash = readHash(`-${field}`, reader, repository);
    const earlier = command[field];
    if (earlier !== null && earlier !== hash) throw twoValues(`-${field}`, earlier, hash);
    command[field] = hash;
  };
}

function addCommits(option: '-commit' | '-commits', { reader, command, repository }: Reading): void {
  command.commits.push(...readCommits(option, reader, repository));
}

function readSuites({ reader, command, hasSnippet }: Reading): void {
  const names = reader.commaList();
  // With neither a name nor a snippet, it asks for the default suites.
  if (names.length === 0 && hasSnippet) throw missingValue('-suite', "a suite's name", 'parsing');
  const wrong = names.find((name) => !/^[\p{L}\p{N}_][\p{L}\p{N}_./: -]{0,99}$/u.test(name));
  if (wrong !== undefined) throw wrongValue('-suite', wrong, "a suite's name", 'parsing');
  command.suites = union(command.suites, names);
}

function readFilters({ reader, command }: Reading): void {
  const globs = reader.list();
  if (globs.length === 0) throw missingValue('--filter', 'a pattern', '"*Parse*"');
  for (const glob of globs) refuseOptionLike('--filter', glob);
  command.filters = union(command.filters, globs);
}

function readVariables({ reader, command }: Reading): void {
  const pairs = reader.list(BETWEEN_VARIABLES);
  addPairs(command.env, pairs, '--envvars', 'a name, a colon and a value', 'TZ:UTC');
}

function readParams({ reader, command }: Reading): void {
  addPairs(command.params, reader.list(BETWEEN_PARAMS), '-param', 'a name, an equals sign and a value', 'LEVEL=9');
}

function addPairs(
  values: Record<string, string>,
  pairs: string[],
  option: string,
  what: string,
  example: string,
): void {
  if (pairs.length === 0) throw missingValue(option, what, example);
  for (const pair of pairs) {
    const [, name, value = ''] = /^([A-Za-z_]\w*)[:=](.*)$/.exec(pair) ?? [];
    // No object on the way to the worker would carry `__proto__` as a plain key.
    if (name === undefined || name === '__proto__') throw wrongValue(option, pair, what, example);
    const earlier = Object.hasOwn(values, name) ? values[name] : undefined;
    if (earlier !== undefined && earlier !== value) throw twoValues(name, earlier, value);
    values[name] = value;
  }
}

export const isPerfEvent = (name: string): boolean => /^\w[\w.:/=-]{0,99}$/.test(name);

function readPerfEvents({ reader, command }: Reading): void {
  const what = 'names of events';
  const example = 'cycles,instructions';
  const events = reader.list().flatMap((value) => value.split(/[, ]/).filter(Boolean));
  if (events.length === 0) throw missingValue('-perf_events', what, example);
  const wrong = events.find((event) => !isPerfEvent(event));
  if (wrong !== undefined) throw wrongValue('-perf_events', wrong, what, example);
  command.perfEvents = union(command.perfEvents, events);
  command.profile = true;
}

function union(earlier: string[], later: string[]): string[] {
  return [...new Set([...earlier, ...later])];
}
