import { HARNESS_OPTIONS, type HarnessOption, snippetLanguage } from '@perfbot/harnesses/syntaxes';
import { ACTIONS, type Action, type Command, emptyCommand } from './command.js';
import { addHarnessOption, harnessOptionsFor, isOneOf } from './harness-arguments.js';
import { LIMITS } from './limits.js';
import { findOption, type Reading } from './options.js';
import { codeSpan, Refusal, refuseOverLimit } from './refusal.js';
import { comparesSeveral, isNewestFirst, isRange } from './revisions.js';
import { RunNumbers } from './run-numbers.js';
import { isSameTarget, readTarget } from './target.js';
import { UnknownWord } from './unknown-word.js';
import { type Keyword, WordReader } from './word-reader.js';
import type { Word } from './words.js';

export interface Context {
  extraTags: readonly string[];
  repository: string | undefined;
  /** The snippet's, if there is one. */
  language?: string;
}

/** The command that the words spell, without its snippet. Throws a `Refusal` at the first mistake. */
export function readArguments(words: Word[], { extraTags, repository, language }: Context): Command {
  const hasSnippet = language !== undefined;
  // Only the server knows what a suite is written in.
  const soleLanguage = asksForSuites(words) ? undefined : language;
  const command = emptyCommand();
  const reader = new WordReader([...words]);
  const actions = new Set<Action>();
  const runNumbers = new RunNumbers();
  for (let keyword = reader.keyword(); keyword; keyword = reader.keyword()) {
    const action = findAction(keyword);
    const namesRuns = !extraTags.includes(keyword.name) && runNumbers.take(keyword, actions, () => reader.peek());
    if (action && !namesRuns) actions.add(action);
    else if (!namesRuns) readKeyword(keyword, { reader, command, repository, hasSnippet }, extraTags, soleLanguage);
    reader.refuseUnusedValue(keyword);
  }
  command.action = chooseAction(actions);
  const runs = runNumbers.of(command.action);
  if (runs.length > 0) command.runs = runs;
  refuseConflicts(command);
  refuseExcess(command);
  if (isNewestFirst(command.commits)) command.commits.reverse();
  return command;
}

/** True also for a bare `-suite`, which asks for the default ones. */
export function asksForSuites(words: readonly Word[]): boolean {
  return words.some(({ syntax }) => /^\p{Pd}*suite(?:$|=)/iu.test(syntax));
}

function findAction({ name }: Keyword): Action | undefined {
  return name === 'h' || name === '?' ? 'help' : ACTIONS.find((action) => action === name);
}

/** perfbot's options come first, then tags, then the harness's options. */
function readKeyword(keyword: Keyword, reading: Reading, extraTags: readonly string[], language?: string): void {
  const { typed, name, dashes } = keyword;
  const { command, reader } = reading;
  const isTyped = ({ spelling, letter }: HarnessOption): boolean =>
    dashes > 0 && (letter === name || spelling.toLowerCase() === `--${name}`);
  const harnessOptions = harnessOptionsFor(language);
  const [own, any] = [harnessOptions.find(isTyped), HARNESS_OPTIONS.find(isTyped)];

  // Where both have an option, as with `--profiler`, the harness's is followed by one of its choices.
  const option = findOption(name);
  if (option && !(any && isOneOf(any.choices, reader.peek()))) {
    option.read(reading);
    return;
  }

  // Should an operator's tag be `memory`, two dashes still reach the harness.
  const target = any && dashes === 2 ? null : readTarget(name, extraTags);
  if (target) {
    if (!command.targets.some((earlier) => isSameTarget(earlier, target))) command.targets.push(target);
    return;
  }

  if (!any) throw new UnknownWord(keyword, { extraTags, harnessOptions });
  if (!own) {
    const whose = `${codeSpan(typed)} is an option of ${any.owner}, for ${any.syntax.name}`;
    throw new Refusal(`${whose}, and the snippet is ${snippetLanguage(language)?.name}. Remove it.`);
  }
  command.harnessArguments = addHarnessOption(command.harnessArguments, own, reader);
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
  const [from = '', to = ''] = range?.split('...') ?? [];
  if (isNewestFirst([from, to])) {
    throw new Refusal(`A range starts at the older commit. Write ${codeSpan(`-commits ${to}...${from}`)}.`);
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
