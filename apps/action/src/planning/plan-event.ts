// A pull request or a push, which nobody had to ask for.
import { notice } from '@actions/core';
import {
  brokenWorkload,
  chooseWorkloads,
  noCommonHistory,
  planWorkload,
  Refusal,
  type RepositoryConfig,
  resolveBisected,
  shortId,
  type Workload,
  withDiscovery,
} from '@perfbot/bot';
import { emptyCommand } from '@perfbot/command';
import { allowsBranch, DEFAULT_HISTORY_THRESHOLD, pathFilter } from '@perfbot/config';
import { InputError, type Side } from '@perfbot/contracts';
import type { RepositoryReader } from '@perfbot/forge';
import { z } from 'zod';
import { writeSummary } from '../job-summary.js';
import { type Cause, checkSize, type Plan } from '../plan.js';
import type { WorkflowRun } from '../workflow-run.js';
import { type Planner, planJobs } from './planner.js';

const pullSchema = z.object({ pull_request: z.object({ number: z.number(), head: z.object({ sha: z.string() }) }) });
const pushSchema = z.object({ ref: z.string(), before: z.string(), after: z.string() });

interface Change {
  cause: Cause;
  /** The one that is pushed to, or merged into. */
  branch: string;
  sides: [Side, Side];
  /** Those of a push, after the previous tip. */
  commits: string[] | null;
}

/** Null where there is nothing to measure. */
export async function planEvent(run: WorkflowRun, planner: Planner): Promise<Plan | null> {
  if (run.event !== 'pull_request' && run.event !== 'push')
    throw new InputError(`perfbot measures on pull_request, push and issue_comment, and not on ${run.event}.`);
  const { reader } = run.client;
  try {
    const change = await (run.event === 'push' ? readPush : readPull)(reader, run.payload);
    return change && (await planChange(planner, reader, run.event, change));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await writeSummary(error.message);
    throw new InputError("Nothing can be measured. The job's summary says why.");
  }
}

async function readPull(reader: RepositoryReader, payload: unknown): Promise<Change | null> {
  const { number, head } = pullSchema.parse(payload).pull_request;
  const pull = await reader.pull(number);
  if (!pull || pull.closedAt !== null) return nothing('the pull request is closed');
  const { branch } = pull.base;
  const mergeBase = await reader.mergeBase(branch, head.sha);
  if (!mergeBase) throw new Refusal(noCommonHistory(pull));
  return {
    cause: { kind: 'pull', pull: number, isFromFork: pull.head.repository?.isFork !== false },
    branch,
    sides: [
      { commit: mergeBase, label: branch },
      { commit: head.sha, label: 'PR' },
    ],
    commits: null,
  };
}

async function readPush(reader: RepositoryReader, payload: unknown): Promise<Change | null> {
  const { ref, before, after } = pushSchema.parse(payload);
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  if (!branch || [before, after].some((id) => /^0+$/.test(id)))
    return nothing('the push moved no branch that was there before');
  if (before === after || (await reader.mergeBase(before, after)) !== before) return nothing('the push was forced');
  const range = await resolveBisected(reader, { ...emptyCommand(), commits: [before, after] }, '');
  const side = (commit: string): Side => ({ commit, label: shortId(commit) });
  return {
    cause: { kind: 'push', branch },
    branch,
    sides: [side(before), side(after)],
    commits: range.map(({ commit }) => commit),
  };
}

function nothing(reason: string): null {
  notice(`Nothing is measured, because ${reason}.`);
  return null;
}

async function planChange(
  planner: Planner,
  reader: RepositoryReader,
  event: 'push' | 'pull_request',
  change: Change,
): Promise<Plan | null> {
  const { cause, sides, commits } = change;
  const written = await planner.configs.read(reader.repository);
  const found = await withDiscovery(planner, reader, emptyCommand(), written, sides).catch(async (error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    await writeSummary(error.message);
    return nothing("no benchmarks were found. The job's summary says how to add some");
  });
  if (!found) return null;
  const { config } = found;
  const workloads = await workloadsOf(planner, reader, config, event, change);
  if (workloads.length === 0) return nothing("no suite's `on` takes this change");
  const { jobs, leftOut, refusals } = planJobs(planner, workloads, planner.shards);
  const { history, layout = planner.layout } = config.config;
  return checkSize({
    cause: cause.kind === 'push' ? { ...cause, issues: history?.issues } : cause,
    request: { sides, snippet: null, filters: [], env: {}, precise: false, harnessArguments: [], config: config.text },
    range: commits && { commits, threshold: history?.threshold ?? DEFAULT_HISTORY_THRESHOLD },
    layout,
    resultNotes: refusals,
    jobs,
    leftOut,
  });
}

/** The suites that name the event in their `on`, as with the server. Where none does, the default ones. */
async function workloadsOf(
  planner: Planner,
  reader: RepositoryReader,
  config: RepositoryConfig,
  event: 'push' | 'pull_request',
  { branch, sides: [base, head] }: Change,
): Promise<Workload[]> {
  const isUsual = event === 'pull_request' || branch === reader.repository.defaultBranch;
  const named = config.config.suites.filter(({ on }) => on[event]);
  if (named.length === 0) return chooseWorkloads(planner, reader, emptyCommand(), config);

  const changed = await reader.changedPaths(base.commit, head.commit);
  const suites = named.filter(({ on: { [event]: filter = {} } }) => {
    const counts = pathFilter(filter);
    return (allowsBranch(filter, branch) ?? isUsual) && (!counts || !changed || changed.some(counts));
  });
  return [
    ...(await Promise.all(suites.map((suite) => planWorkload(planner, reader, config, suite)))),
    // Their `on` can't be read, and might have named this event.
    ...config.config.brokenSuites.map((broken) => brokenWorkload(config, broken)),
  ];
}
