import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_TEXT_BYTES, pullMovedOn } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { hasFailed, type Report } from '@perfbot/contracts';
import { linksOf } from '@perfbot/forge';
import { renderComment } from '@perfbot/report';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { recordReport } from '../history/record-report.js';
import { notMeasured, reportTitle, stopped } from '../messages/checks.js';
import { expiryDate, jobFailed, type Loss, lostTooOften } from '../messages/failures.js';
import { ofJob } from '../outbox/marker.js';
import type { CheckResult, Job, JobEnd, JobSummary, Run } from '../store/index.js';
import { concludeReport, hasCheck, isNoteworthy, summaryOfReport, summaryOfStop } from './conclusion.js';
import { JobFiles } from './job-files.js';
import { suiteOf } from './job-request.js';

const MAX_LOSSES = 3;
/** A result doesn't wait longer than this to learn whether its pull request has moved on. */
const HEAD_LOOKUP_MS = 1500;

export async function finishJob(context: Context, job: Job, report: Report): Promise<void> {
  const { store, links, settings } = context;
  const run = store.runs.get(job.runId);
  const files = new JobFiles(settings.dataDir, job);
  const [movedTo, zipSize] = await Promise.all([findNewHead(context, run), files.zipSize(), files.writeReport(report)]);
  const render = (requester: string | null): string =>
    renderComment(report, {
      target: formatTarget(job.target),
      requester,
      layout: run.plan.layout,
      links: {
        page: links.run(run, job),
        zip: zipSize === null ? null : links.zip(job),
        log: links.log(job),
        manual: links.manual,
        repository: linksOf(run.repository),
        expireOn: expiryDate(settings, Date.now()),
      },
      notes: [
        ...run.plan.resultNotes,
        ...(movedTo ? [pullMovedOn(run.repository, movedTo, run.plan.asked && settings.name)] : []),
      ],
      maxBytes: MAX_TEXT_BYTES,
    });
  const suite = suiteOf(run, job);
  const comment = run.replyThreadId !== null && (run.plan.asked || isNoteworthy(report)) ? render(run.requester) : null;
  const check = suite && {
    conclusion: concludeReport(report, suite),
    title: reportTitle(report),
    summary: render(null),
  };
  const config = run.branch !== null && report.comparisons.length > 0 ? (await configOfPlan(run.plan)).config : null;
  // It may have been cancelled or taken back while the forge was asked.
  const current = store.jobs.find(job.id);
  if (current?.state === 'running' && current.attempt === job.attempt) {
    store.transaction(() => {
      recordReport(store, run, job, report, config);
      endJob(context, job, hasFailed(report) ? 'failed' : 'done', comment, check, summaryOfReport(report));
    });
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
  const { store, links, settings } = context;
  const log = job.attempt > 0 ? links.log(job) : null;
  const run = store.runs.get(job.runId);
  const page = links.run(run, job);
  const comment = jobFailed(run, job, reason, settings.name, {
    page,
    log,
    manual: links.manual,
    expireOn: expiryDate(settings, Date.now()),
  });
  endJob(context, job, 'failed', comment, notMeasured(reason), summaryOfStop(job, reason));
}

/** A worker learns of it from the answer to its next heartbeat. `reason` is Markdown, for the check run. */
export function stopJob(context: Context, job: Job, state: 'cancelled' | 'superseded', reason: string): void {
  endJob(context, job, state, null, stopped(state, reason), summaryOfStop(job, reason));
}

function endJob(
  context: Context,
  job: Job,
  state: JobEnd,
  comment: string | null,
  check: CheckResult | null,
  summary: JobSummary,
): void {
  const { store, log } = context;
  store.transaction(() => {
    const now = Date.now();
    if (!store.jobs.end(job.id, state, now)) return;
    store.pageQueries.saveSummary(job.id, summary);
    const run = comment === null ? null : store.runs.get(job.runId);
    if (comment !== null && run?.replyThreadId)
      store.messages.add(run.replyThreadId, { kind: 'comment', body: comment, isResult: true }, ofJob(store, run, job));
    if (check && hasCheck(job)) {
      store.checks.conclude(job.id, check);
      store.messages.addCheck(job.repositoryId, { kind: 'conclusion', jobId: job.id });
    }
    store.messages.hurryStatus(job.runId);
    log.info({ run: job.runId, job: job.id, state }, 'A job has ended');
  });
  context.changed();
}

/** The pull request's head, where that is not the commit that was measured. */
async function findNewHead(
  { store, forges }: Context,
  { repository, pull, plan, writtenAt }: Run,
): Promise<string | null> {
  if (pull === null || plan.pullHead === null) return null;
  const live = await Promise.race([
    forges
      .reader(repository)
      .pull(pull)
      .catch(() => null),
    sleep(HEAD_LOOKUP_MS, null, { ref: false }),
  ]);
  const lastHeard = store.threads.headSightings(repository.id, pull).findLast(({ at }) => at > writtenAt);
  const head = live?.head.commit ?? lastHeard?.commit ?? plan.pullHead;
  return head === plan.request.sides.at(-1)?.commit ? null : head;
}
