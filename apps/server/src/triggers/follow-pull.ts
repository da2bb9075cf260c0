import type { PullChange } from '@perfbot/forge';
import type { Context } from '../context.js';
import { stopJob } from '../jobs/job-endings.js';
import { pullClosed, supersededBy } from '../messages/checks.js';
import { inBatches } from '../store/in-batches.js';
import type { Job } from '../store/index.js';
import { startAutomaticRun } from './automatic-run.js';
import { suitesOfBranch, touchedSuites } from './filter-suites.js';

/** Brings a pull request's automatic runs in line with its present state, whichever delivery told of a change. */
export async function followPull(context: Context, change: PullChange): Promise<void> {
  const { store, forges, configs } = context;
  const { repository } = change;
  // Its code needs a person's look first.
  if (change.isFromFork) return;
  const waitingJobs = (): Job[] =>
    store.jobs.unfinishedAutomatic(repository.id).filter((job) => job.pull === change.pull && job.state !== 'running');
  const config = await configs.recent(repository);
  const candidates = config?.config.suites.filter(({ on }) => on.pull_request) ?? [];
  if (candidates.length === 0 && waitingJobs().length === 0) return;

  const reader = forges.reader(repository);
  const pull = await reader.pull(change.pull);
  if (!pull) return;
  // Deliveries come late and out of order, but the API can also lag behind one.
  const { head, isClosed } =
    change.at > pull.updatedAt ? change : { head: pull.head.commit, isClosed: pull.closedAt !== null };
  await inBatches(store, waitingJobs(), (jobs) => {
    for (const job of jobs) {
      if (isClosed) stopJob(context, job, 'cancelled', pullClosed());
      else if (job.head !== head) stopJob(context, job, 'superseded', supersededBy(repository, head));
    }
  });

  const { branch } = pull.base;
  const ofBase = await suitesOfBranch(context, repository, candidates, 'pull_request', branch);
  if (isClosed || !config || ofBase.length === 0) return;
  const mergeBase = await reader.mergeBase(branch, head);
  if (!mergeBase) return;
  const suites = await touchedSuites(context, repository, ofBase, 'pull_request', () =>
    reader.changedPaths(mergeBase, head),
  );
  await startAutomaticRun(context, reader, config, suites, {
    origin: 'pull_request',
    branch: null,
    pull: pull.number,
    writtenAt: change.at,
    head,
    sidesOf: () => [
      { commit: mergeBase, label: branch },
      { commit: head, label: 'PR' },
    ],
  });
}
