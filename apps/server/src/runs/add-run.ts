import type { RunPlan, Workload } from '@perfbot/bot';
import { fullName } from '@perfbot/forge';
import type { Context } from '../context.js';
import { hasCheck } from '../jobs/conclusion.js';
import { isServed } from '../jobs/fleet.js';
import { failJob } from '../jobs/job-endings.js';
import { checkName } from '../messages/checks.js';
import { unservedTargets } from '../messages/targets.js';
import { ofJob } from '../outbox/marker.js';
import type { Run } from '../store/index.js';

const NONE = { branch: null, pull: null, threadId: null, replyThreadId: null, requester: null };

export type NewRun = Pick<Run, 'repository' | 'origin' | 'writtenAt'> &
  Partial<Pick<Run, keyof typeof NONE>> & { plan: Omit<RunPlan, 'suites'> };

/** Stores a run, a job for each workload and target, and a check run for each job of a suite. A job that can't run fails. */
export function addRun(context: Context, wanted: NewRun, workloads: Workload[]): Run {
  const { store, settings, log } = context;
  const { repository, origin } = wanted;
  const fleet = context.forecaster.fleet();
  const run = store.transaction(() => {
    store.repositories.save(repository);
    const plan = { ...wanted.plan, suites: workloads.flatMap(({ planned }) => planned ?? []) };
    const added = store.runs.add({ ...NONE, ...wanted, plan, createdAt: Date.now() });
    for (const { name, targets, mistake } of workloads) {
      for (const target of targets) {
        const job = store.jobs.add(added.id, name, target);
        if (hasCheck(job)) {
          store.checks.add(job.id, checkName(settings.name, added, job), ofJob(store, added, job).marker);
          store.messages.addCheck(repository.id, { kind: 'progress', jobId: job.id });
        }
        const obstacle = mistake ?? (isServed(fleet, target) ? null : unservedTargets([target], fleet));
        if (obstacle !== null) failJob(context, job, obstacle);
      }
    }
    return added;
  });
  log.info(
    { run: run.id, repository: fullName(repository), origin, requester: run.requester, command: run.plan.asked?.url },
    'Accepted a run',
  );
  context.changed();
  return run;
}
