import type { Context } from '../../context.js';
import { ofCommand } from '../../outbox/identity.js';
import { addRun } from '../../runs/add-run.js';
import type { Search, SearchStep } from '../../store/index.js';
import { branchSides } from '../../triggers/branch-sides.js';
import { bisectionGivenUp, bisectionResult } from '../../words/bisection.js';
import { expiryDate } from '../../words/expiry.js';
import { signReply } from '../../words/signature.js';
import { machineOf } from '../machine.js';
import { filtersFor, type Inquiry, inquiriesOf, type ReportedStep } from './inquiries.js';
import { settleTrack } from './settle-track.js';

/** Jobs that gave no report, or whose failure was no commit's fault. */
const MAX_LOST_STEPS = 3;

export function startSearch(context: Context, wanted: Omit<Search, 'id'>, now = Date.now()): void {
  advanceSearch(context, context.store.searches.add(wanted, now));
}

/** For a search with no job under way: starts its next comparison, or ends it. It must run in a transaction. */
export function advanceSearch(context: Context, search: Search): void {
  const { store, links } = context;
  const all = store.searches.steps(search.id);
  const lastJob = store.jobs.find(all.at(-1)?.jobId ?? 0);
  const ending = lastJob?.state === 'cancelled' ? { reply: null } : carryOn(context, search, all);
  if (!ending) return;

  const now = Date.now();
  const { threadId } = search.plan.run;
  store.searches.end(search.id, now);
  if (ending.reply === null || threadId === null) return;
  const log = lastJob?.attempt ? links.log(lastJob) : null;
  const body = signReply(ending.reply, search.requester, {
    log,
    manual: links.manual,
    expireOn: expiryDate(context.settings, now),
  });
  const { run, suite, target } = search.plan;
  const command = run.plan.asked && { url: run.plan.asked.url, writtenAt: run.writtenAt };
  const identity = command ? ofCommand(command, 'bisection', suite?.request.name, target) : undefined;
  store.messages.add(threadId, { kind: 'comment', body, isResult: true }, now, identity);
}

/** Null while the search goes on. */
function carryOn(context: Context, search: Search, all: SearchStep[]): { reply: string | null } | null {
  const { store, links, log } = context;
  const { plan, trackId } = search;
  const track = trackId === null ? null : store.tracks.get(trackId);
  const wasForcedAway = track && store.branches.positionOf(track.branchId, plan.commits.at(-1) ?? '') === null;
  if (wasForcedAway) return { reply: null };
  const steps = all.filter(isTelling);
  if (all.length - steps.length >= MAX_LOST_STEPS) {
    log.warn({ search: search.id, job: all.at(-1)?.jobId }, "A bisection is given up, because its jobs can't run");
    const last = all.at(-1);
    const stop = last && store.listings.summaryOf(last.jobId)?.reason;
    return { reply: bisectionGivenUp(plan, last?.report?.failures[0] ?? null, stop ?? null) };
  }

  const inquiries = inquiriesOf(search, steps);
  if (addStep(context, search, steps, inquiries)) return null;
  if (track) {
    settleTrack(store, search, track, inquiries);
    return { reply: null };
  }
  const zipOf = ({ jobId }: SearchStep): string => links.zip(store.jobs.get(jobId));
  return { reply: bisectionResult(store.repositories.get(search.repositoryId), plan, steps, inquiries, zipOf) };
}

function isTelling(step: SearchStep): step is ReportedStep {
  return step.report?.failures.every(({ step: stage }) => stage !== 'prepare' && stage !== 'fetch') ?? false;
}

/** False when nothing is left to measure. */
function addStep(context: Context, search: Search, steps: ReportedStep[], inquiries: Inquiry[]): boolean {
  const { store } = context;
  const { commits, run, suite, target, nominations } = search.plan;
  const open = inquiries.filter(({ progress }) => progress.kind === 'measure');
  const [first] = steps;
  const next = first ? open[0]?.progress : { kind: 'measure', base: 0, head: commits.length - 1, attempt: 0 };
  if (next?.kind !== 'measure') return false;

  const { base, head, attempt } = next;
  const { request } = run.plan;
  const filters = filtersFor(open.map(({ benchmark }) => benchmark));
  // Where the machine can count instructions, the issue shows them for the culprit.
  const isCounted = head - base === 1 && nominations?.some(({ metric }) => metric === 'time');
  const added = addRun(
    context,
    {
      ...run,
      repository: store.repositories.get(search.repositoryId),
      origin: 'bisect',
      replyThreadId: null,
      requester: search.requester,
      plan: {
        ...run.plan,
        request: {
          ...request,
          sides: branchSides(commits[base] ?? '', commits[head] ?? ''),
          filters: filters.length > 0 ? filters : request.filters,
          precise: request.precise || attempt > 0,
          ...(isCounted && { profile: { events: [] } }),
        },
      },
    },
    [
      {
        name: suite?.request.name ?? null,
        planned: suite,
        // Comparisons add up only on one kind of machine.
        targets: [first ? machineOf(store, store.jobs.get(first.jobId)) : target],
        mistake: null,
      },
    ],
  );
  for (const { id } of store.jobs.ofRun(added.id)) store.searches.addStep(search.id, { jobId: id, base, head });
  return true;
}
