import { bisectionGivenUp, bisectionResult, nextStep, outcomesOf, signReply } from '@perfbot/bot';
import type { Context } from '../../context.js';
import { expiryDate } from '../../messages/failures.js';
import { ofCommand } from '../../outbox/marker.js';
import { addRun, type NewRun } from '../../runs/add-run.js';
import type { Bisection, BisectionStep } from '../../store/index.js';
import { branchSides } from '../../triggers/branch-sides.js';
import { machineOf } from '../machine.js';
import { keepPoints } from './keep-points.js';
import type { ReportedStep, SeriesOutcome } from './outcomes.js';
import { settleSeries } from './settle-series.js';

/** Jobs that gave no report, or whose failure was no commit's fault. */
const MAX_LOST_STEPS = 3;

export function addBisection(context: Context, wanted: Omit<Bisection, 'id'>, now = Date.now()): void {
  advanceBisection(context, context.store.bisections.add(wanted, now));
}

/** For a bisection with no job under way: starts its next comparison, or ends it. It must run in a transaction. */
export function advanceBisection(context: Context, bisection: Bisection): void {
  const { store, links } = context;
  const all = store.bisections.steps(bisection.id);
  const lastJob = store.jobs.find(all.at(-1)?.jobId ?? 0);
  const ending = lastJob?.state === 'cancelled' ? { reply: null } : carryOn(context, bisection, all);
  if (!ending) return;

  const now = Date.now();
  const { threadId } = bisection.plan.run;
  store.bisections.end(bisection.id, now);
  if (ending.reply === null || threadId === null) return;
  const log = lastJob?.attempt ? links.log(lastJob) : null;
  const body = signReply(ending.reply, bisection.requester, {
    log,
    manual: links.manual,
    expireOn: expiryDate(context.settings, now),
  });
  const { run, suite, target } = bisection.plan;
  const command = run.plan.asked && { url: run.plan.asked.url, writtenAt: run.writtenAt };
  const identity = command ? ofCommand(command, 'bisection', suite?.request.name, target) : undefined;
  store.messages.add(threadId, { kind: 'comment', body, isResult: true }, identity);
}

/** Null while the bisection goes on. */
function carryOn(context: Context, bisection: Bisection, all: BisectionStep[]): { reply: string | null } | null {
  const { store, links, log } = context;
  const { plan, groupId } = bisection;
  const group = groupId === null ? null : store.seriesGroups.get(groupId);
  const wasForcedAway = group && store.branches.positionOf(group.branchId, plan.commits.at(-1) ?? '') === null;
  if (wasForcedAway) return { reply: null };
  const steps = all.filter(isTelling);
  if (all.length - steps.length >= MAX_LOST_STEPS) {
    log.warn(
      { bisection: bisection.id, job: all.at(-1)?.jobId },
      "A bisection is given up, because its jobs can't run",
    );
    const last = all.at(-1);
    const stop = last && store.pageQueries.summaryOf(last.jobId)?.reason;
    return { reply: bisectionGivenUp(plan, last?.report?.failures[0] ?? null, stop ?? null) };
  }

  const outcomes = outcomesOf(plan, steps);
  if (addStep(context, bisection, steps, outcomes)) return null;
  if (group) {
    keepPoints(store, bisection, group, steps);
    settleSeries(store, bisection, group, outcomes);
    return { reply: null };
  }
  const zipOf = ({ jobId }: BisectionStep): string => links.zip(store.jobs.get(jobId));
  return { reply: bisectionResult(store.repositories.get(bisection.repositoryId), plan, steps, outcomes, zipOf) };
}

function isTelling(step: BisectionStep): step is ReportedStep {
  return step.report?.failures.every(({ step: stage }) => stage !== 'prepare' && stage !== 'fetch') ?? false;
}

/** False when nothing is left to measure. */
function addStep(context: Context, bisection: Bisection, steps: ReportedStep[], outcomes: SeriesOutcome[]): boolean {
  const { store } = context;
  const { commits, run, suite, target, candidates } = bisection.plan;
  const { request } = run.plan;
  const next = nextStep(bisection.plan, steps, outcomes, request);
  if (!next) return false;

  const { base, head, filters, precise } = next;
  const [first] = steps;
  // Where the machine can count instructions, the issue shows them for the culprit.
  const isCounted = head - base === 1 && candidates?.some(({ metric }) => metric === 'time');
  const step = {
    ...request,
    sides: branchSides(commits[base] ?? '', commits[head] ?? ''),
    filters,
    precise,
    ...(isCounted && { profile: { events: [] } }),
  };
  // Comparisons add up only on one kind of machine.
  const targets = [first ? machineOf(store, store.jobs.get(first.jobId)) : target];
  const [repository, { requester }] = [store.repositories.get(bisection.repositoryId), bisection];
  const wanted: NewRun = { ...run, repository, origin: 'bisect', requester, plan: { ...run.plan, request: step } };
  const added = addRun(context, wanted, [
    { name: suite?.request.name ?? null, planned: suite, targets, mistake: null },
  ]);
  for (const { id } of store.jobs.ofRun(added.id)) store.bisections.addStep(bisection.id, { jobId: id, base, head });
  return true;
}
