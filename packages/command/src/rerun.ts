import type { Command } from './command.js';
import { flattenArguments, groupArguments, harnessOptionsFor } from './harness-arguments.js';
import { comparesSeveral } from './revisions.js';

/** The command that `rerun` stands for: the earlier one, with each given argument in place of the old. */
export function applyRerun(previous: Command, next: Command): Command {
  const namesBenchmarks = next.snippet !== null || next.suites.length > 0;
  const { snippet, suites } = namesBenchmarks ? next : previous;
  const isSnippetAlone = snippet !== null && suites.length === 0;
  // A new snippet may be for another harness than the old options were.
  const options = harnessOptionsFor(isSnippetAlone ? snippet.language : undefined);
  const stillApply = options.some(({ spelling }) => spelling === previous.harnessArguments[0]);
  const oldArguments = stillApply ? previous.harnessArguments : [];
  return {
    action: previous.action === 'bisect' ? 'bisect' : 'run',
    targets: givenOr(next.targets, previous.targets),
    ...whatIsCompared(previous, next),
    suites,
    params: Object.keys(next.params).length > 0 || isSnippetAlone ? next.params : previous.params,
    config: next.config ?? previous.config,
    filters: givenOr(next.filters, previous.filters),
    env: Object.keys(next.env).length > 0 ? next.env : previous.env,
    profile: next.profile || previous.profile,
    perfEvents: givenOr(next.perfEvents, previous.perfEvents),
    precise: next.precise || previous.precise,
    harnessArguments: flattenArguments(groupArguments([...oldArguments, ...next.harnessArguments])),
    snippet,
  };
}

/** An old `-at` is dropped, because a rerun measures the current head. */
function whatIsCompared(previous: Command, next: Command): Pick<Command, 'pr' | 'at' | 'commits' | 'self'> {
  const { pr, at, commits } = next;
  const self = next.self || (previous.self && !comparesSeveral(commits));
  if (commits.length > 0) return { pr, at, commits, self };
  if (pr !== null || at !== null) return { pr: pr ?? previous.pr, at, commits, self };
  const base = previous.commits[0]?.split('...').slice(0, 1) ?? [];
  return { pr: previous.pr, at, commits: self ? base : previous.commits, self };
}

function givenOr<Item>(given: Item[], old: Item[]): Item[] {
  return given.length > 0 ? given : old;
}
