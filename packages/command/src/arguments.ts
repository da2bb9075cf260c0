import { ACTIONS, type Action, type Command, emptyCommand } from './command.js';
import { addHarnessOption, isOneOf } from './harness-arguments.js';
import { findHarnessOption, PROFILERS } from './harness-options.js';
import { LIMITS } from './limits.js';
import { findOption, type Reading } from './options.js';
import { codeSpan, Refusal, refuseOverLimit } from './refusal.js';
import { comparesSeveral, isRange } from './revisions.js';
import { isSameTarget, readTarget } from './target.js';
import { unknownWord } from './unknown-word.js';
import { type Keyword, WordReader } from './word-reader.js';
import type { Word } from './words.js';

interface Context {
  extraTags: readonly string[];
  repository: string | undefined;
  hasSnippet: boolean;
}

/** The command that the words spell, without its snippet. Throws a `Refusal` at the first mistake. */
export function readArguments(words: Word[], { extraTags, repository, hasSnippet }: Context): Command {
  const command = emptyCommand();
  const reader = new WordReader(words);
  const actions = new Set<Action>();
  for (let keyword = reader.keyword(); keyword; keyword = reader.keyword()) {
    const action = findAction(keyword);
    if (action) actions.add(action);
    else readKeyword(keyword, { reader, command, repository, hasSnippet }, extraTags);
    reader.refuseUnusedValue(keyword);
  }
  command.action = chooseAction(actions);
  refuseConflicts(command);
  refuseExcess(command);
  return command;
}

function findAction({ name }: Keyword): Action | undefined {
  return name === 'h' || name === '?' ? 'help' : ACTIONS.find((action) => action === name);
}

/** perfbot's options come first, then tags, then BenchmarkDotNet's options. */
function readKeyword(keyword: Keyword, reading: Reading, extraTags: readonly string[]): void {
  const { name, dashes } = keyword;
  const { command, reader } = reading;
  const harnessOption = dashes > 0 ? findHarnessOption(name) : undefined;

  // Both have a `--profiler`. BenchmarkDotNet's is followed by a profiler's name.
  const option =
    name === 'profiler' && harnessOption && isOneOf(PROFILERS, reader.peek()) ? undefined : findOption(name);
  if (option) {
    option.read(reading);
    return;
  }

  // Should an operator's tag be `memory`, two dashes still reach BenchmarkDotNet.
  const target = harnessOption && dashes === 2 ? null : readTarget(name, extraTags);
  if (target) {
    if (!command.targets.some((earlier) => isSameTarget(earlier, target))) command.targets.push(target);
  } else if (harnessOption) {
    command.harnessArguments = addHarnessOption(command.harnessArguments, harnessOption, reader);
  } else {
    throw unknownWord(keyword, extraTags);
  }
}

function chooseAction(actions: ReadonlySet<Action>): Action {
  if (actions.has('help')) return 'help';
  const [action = 'run', other] = actions;
  if (other) throw new Refusal(`\`${action}\` and \`${other}\` are two actions. Keep one.`);
  return action;
}

function refuseConflicts({ at, commits, self }: Command): void {
  if (at !== null && commits.length > 0) {
    throw new Refusal('`-at` and `-commits` both say which commit to measure. Keep one.');
  }
  const range = commits.find(isRange);
  if (range && commits.length > 1) {
    throw new Refusal(`The range ${codeSpan(range)} can't be part of a list. Give \`-commits\` one range, or a list.`);
  }
  if (self && comparesSeveral(commits)) {
    throw new Refusal('`-self` compares one commit with itself, but `-commits` names several. Keep one of the two.');
  }
}

function refuseExcess({ targets, commits, suites, params, filters, env, perfEvents }: Command): void {
  const fix = 'Share them among several comments.';
  refuseOverLimit(targets.length, LIMITS.targets, 'targets', fix);
  refuseOverLimit(commits.length, LIMITS.commits, 'commits', fix);
  refuseOverLimit(suites.length, LIMITS.suites, 'suites', fix);
  refuseOverLimit(Object.keys(params).length, LIMITS.params, 'parameters', 'Leave some out.');
  refuseOverLimit(filters.length, LIMITS.filters, 'filters', 'Use wider patterns.');
  refuseOverLimit(Object.keys(env).length, LIMITS.variables, 'variables', 'Leave some out.');
  refuseOverLimit(perfEvents.length, LIMITS.perfEvents, 'perf events', fix);
}
