import type { Assignment, Heartbeat, HeartbeatAnswer, Lease } from '@perfbot/contracts/worker';
import { fullName } from '@perfbot/forge';
import type { Context } from '../context.js';
import type { Job, NewWorker } from '../store/index.js';
import { hasCheck } from './conclusion.js';
import { loseJob } from './job-endings.js';
import { requestOf } from './job-request.js';

/** A busy worker's heartbeat is also how soon it hears of a cancellation. */
export const BUSY_HEARTBEAT_MS = 1000;
const IDLE_HEARTBEAT_MS = 5000;

export function registerWorker(context: Context, worker: NewWorker): void {
  const { name, tagSets } = worker;
  const { store, log } = context;
  store.transaction(() => {
    for (const job of store.jobs.heldBy(name)) {
      // An open offer is withdrawn, because the new process may have other tags.
      if (job.state === 'offered') store.jobs.requeue(job.id, { wasLost: false });
      else loseJob(context, job, { kind: 'restarted' });
    }
    store.workers.register(worker, Date.now());
  });
  log.info({ worker: name, tagSets }, 'A worker has joined');
  context.changed();
}

export function hearWorker(context: Context, name: string, { isListening, job: lease }: Heartbeat): HeartbeatAnswer {
  const { store, settings } = context;
  const now = Date.now();
  const before = store.workers.find(name);
  const job = lease && findHeldJob(context, name, lease);
  const isBusy = lease !== null;
  store.unsyncedTransaction(() => {
    store.workers.hear(name, { isListening, isBusy }, now);
    if (job) store.jobs.hear(job.id, lease.progress, now);
    // It won't claim what it has been offered, and others may.
    const offered = isListening ? [] : store.jobs.heldBy(name).filter(({ state }) => state === 'offered');
    for (const { id } of offered) store.jobs.requeue(id, { wasLost: false });
  });
  if (before?.isBusy !== isBusy || before.isListening !== isListening) context.changed();
  const usual = isBusy ? BUSY_HEARTBEAT_MS : IDLE_HEARTBEAT_MS;
  return { stop: isBusy && !job, nextInMs: Math.min(usual, (settings.lostSeconds * 1000) / 5) };
}

/** A worker that is shut down hands its job back, which doesn't count against the job. */
export function releaseWorker(context: Context, name: string): void {
  const { store, log } = context;
  store.transaction(() => {
    for (const job of store.jobs.heldBy(name)) store.jobs.requeue(job.id, { wasLost: false });
    store.workers.hear(name, { isListening: false, isBusy: false }, Date.now());
    if (store.workers.find(name)?.isEphemeral) store.workers.forget(name);
  });
  log.info({ worker: name }, 'A worker has left');
  context.changed();
}

export function claimJob(context: Context, worker: string, jobId: number): Assignment | null {
  const { store, settings, log } = context;
  // A worker that asks again has not heard the first answer, and gets the same.
  const job = store.transaction(() => {
    const isNew = store.jobs.claim(jobId, worker, Date.now());
    const claimed = store.jobs.find(jobId);
    if (isNew && claimed && hasCheck(claimed))
      store.messages.addCheck(claimed.repositoryId, { kind: 'progress', jobId });
    return claimed;
  });
  if (job?.state !== 'running' || job.worker !== worker) return null;
  const run = store.runs.get(job.runId);
  const { repository } = run;
  log.info({ run: job.runId, job: jobId, attempt: job.attempt, worker }, 'A job has started');
  context.changed();
  return {
    runId: job.runId,
    jobId,
    attempt: job.attempt,
    target: job.target,
    // A name can pass to another repository, which must not inherit the builds.
    source: {
      id: `${fullName(repository)}#${repository.id}`,
      url: repository.cloneUrl,
      isRelayed: context.forges.relays(repository),
    },
    request: requestOf(run, job),
    maxBenchmarks: settings.maxBenchmarks,
  };
}

export function findHeldJob({ store }: Context, worker: string, { jobId, attempt }: Lease): Job | null {
  const job = store.jobs.find(jobId);
  return job?.state === 'running' && job.worker === worker && job.attempt === attempt ? job : null;
}
