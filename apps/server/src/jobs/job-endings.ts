import { setTimeout as sleep } from 'node:timers/promises';
import { formatTarget } from '@perfbot/command';
import { renderComment } from '@perfbot/report';
import { hasFailed, type Report } from '@perfbot/results';
import type { Job, JobEnd, Run } from '@perfbot/store';
import type { Context } from '../context.js';
import { MAX_TEXT_BYTES } from '../outbox/marker.js';
import { jobFailed, type Loss, lostTooOften } from '../words/failures.js';
import { pullMovedOn } from '../words/notes.js';
import { JobFiles } from './job-files.js';

const MAX_LOSSES = 3;
/** A result doesn't wait longer than this to learn whether its pull request has moved on. */
const HEAD_LOOKUP_MS = 1500;

export async function finishJob(context: Context, job: Job, report: Report): Promise<void> {
  const { store, links, settings } = context;
  const run = store.runs.get(job.runId);
  const [movedTo, zipSize] = await Promise.all([
    findNewHead(context, run),
    new JobFiles(settings.dataDir, job).zipSize(),
  ]);
  const body = renderComment(report, {
    target: formatTarget(job.target),
    requester: run.requester,
    layout: run.plan.layout,
    links: {
      zip: zipSize === null ? null : links.zip(job),
      log: links.log(job),
      manual: links.manual,
      repository: run.repository.url,
    },
    notes: [...run.plan.resultNotes, ...(movedTo ? [pullMovedOn(run.repository, movedTo, settings.name)] : [])],
    maxBytes: MAX_TEXT_BYTES,
  });
  // It may have been cancelled or taken back while GitHub was asked.
  const current = store.jobs.find(job.id);
  if (current?.state === 'running' && current.attempt === job.attempt) {
    endJob(context, job, hasFailed(report) ? 'failed' : 'done', body);
  }
}

/** Puts the job back in the queue, unless it has been lost too often. */
export function loseJob(context: Context, job: Job, loss: Loss): void {
  const { store, log } = context;
  log.warn({ run: job.runId, job: job.id, worker: job.worker, ...loss }, 'A worker has lost a job');
  store.transaction(() => {
    if (job.worker !== null) store.workers.noteLoss(job.worker, Date.now());
    if (job.losses + 1 < MAX_LOSSES) store.jobs.requeue(job.id, { wasLost: true });
    else failJob(context, job, lostTooOften(MAX_LOSSES, loss));
  });
  context.changed();
}

/** For a job that ends with no report. `reason` is Markdown. */
export function failJob(context: Context, job: Job, reason: string): void {
  const { links, settings } = context;
  const log = job.attempt > 0 ? links.log(job) : null;
  endJob(context, job, 'failed', jobFailed(job, reason, settings.name, { log, manual: links.manual }));
}

function endJob(context: Context, job: Job, state: JobEnd, body: string): void {
  const { store, log } = context;
  store.transaction(() => {
    const now = Date.now();
    if (!store.jobs.end(job.id, state, now)) return;
    store.messages.add(store.runs.get(job.runId).replyThreadId, { kind: 'comment', body }, now);
    store.messages.hurryStatus(job.runId);
    log.info({ run: job.runId, job: job.id, state }, 'A job has ended');
  });
  context.changed();
}

/** The pull request's head, where that is not the commit that was measured. */
async function findNewHead(
  { store, github }: Context,
  { repository, pull, plan, writtenAt }: Run,
): Promise<string | null> {
  if (pull === null || plan.pullHead === null) return null;
  const live = await Promise.race([
    github
      .reader(repository)
      .pull(pull)
      .catch(() => null),
    sleep(HEAD_LOOKUP_MS, null, { ref: false }),
  ]);
  const lastHeard = store.threads.headSightings(repository.id, pull).findLast(({ at }) => at > writtenAt);
  const head = live?.head.commit ?? lastHeard?.commit ?? plan.pullHead;
  return head === plan.request.sides.at(-1)?.commit ? null : head;
}
