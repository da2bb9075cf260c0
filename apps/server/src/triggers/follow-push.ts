import type { Push } from '@perfbot/forge';
import type { Context } from '../context.js';
import { chooseAnchor } from '../history/anchors.js';
import { stopJob } from '../jobs/job-endings.js';
import { backlogCollapsed } from '../messages/checks.js';
import { inBatches } from '../store/in-batches.js';
import type { Job } from '../store/jobs.js';
import { startAutomaticRun } from './automatic-run.js';
import { branchSides, chooseBase } from './branch-sides.js';
import { suitesOfBranch, touchedSuites } from './filter-suites.js';

/** A push takes its place by git's order, so the order of deliveries doesn't matter. */
export async function followPush(
  context: Context,
  { repository, branch, before, after }: Push,
  receivedAt: number,
): Promise<void> {
  const config = await context.configs.recent(repository);
  const ofBranch = await suitesOfBranch(context, repository, config?.config.suites ?? [], 'push', branch);
  if (!config || ofBranch.length === 0) return;

  const reader = context.forges.reader(repository);
  const base = await chooseBase(reader, before, after);
  const changedPaths = async (): Promise<string[] | null> => (base === null ? null : reader.changedPaths(base, after));
  const suites = await touchedSuites(context, repository, ofBranch, 'push', changedPaths);
  const branchId = await context.branchSync.update(reader, branch, base ?? after);
  await startAutomaticRun(context, reader, config, suites, {
    origin: 'push',
    branch,
    pull: null,
    writtenAt: receivedAt,
    head: after,
    sidesOf: (suite, target) =>
      branchSides(chooseAnchor(context.store, { branchId, suite, target }, after, base), after),
  });
  await collapseBacklog(context, repository.id, branch);
}

/** Of a suite and target's pushes that still wait, the newest stands for all whose commits its comparison spans. */
async function collapseBacklog(context: Context, repositoryId: number, branch: string): Promise<void> {
  const { store } = context;
  const branchId = store.branches.ensure(repositoryId, branch);
  const groups = new Map<string, { job: Job; position: number }[]>();
  for (const job of store.jobs.unfinishedAutomatic(repositoryId)) {
    if (job.origin !== 'push' || job.branch !== branch || job.state === 'running') continue;
    const key = [job.suite, ...job.target].join(' ');
    const position = store.branches.positionOf(branchId, job.head) ?? -Infinity;
    groups.set(key, [...(groups.get(key) ?? []), { job, position }]);
  }
  function collapse(waiting: { job: Job; position: number }[]): void {
    const newest = waiting.reduce((best, one) => (one.position > best.position ? one : best));
    if (newest.position === -Infinity) return;
    const { repository, plan } = store.runs.get(newest.job.runId);
    const from = store.branches.positionOf(branchId, plan.request.sides[0]?.commit ?? '') ?? Infinity;
    for (const { job, position } of waiting) {
      const isSpanned = position > from || position === -Infinity;
      if (job !== newest.job && isSpanned)
        stopJob(context, job, 'superseded', backlogCollapsed(repository, newest.job.head));
    }
  }
  await inBatches(store, [...groups.values()], (batch) => batch.forEach(collapse));
}
