import type { Repository } from '@perfbot/forge';
import { Backoff } from '../backoff.js';
import type { Context } from '../context.js';
import { chooseAnchor } from '../history/anchors.js';
import { inThread } from '../parsing/in-thread.js';
import { startAutomaticRun, type Trigger } from './automatic-run.js';
import { branchSides, chooseBase } from './branch-sides.js';

/** Starts the suites whose time has come. However many times were missed, a suite runs once. */
export function scheduler(context: Context): () => Promise<void> {
  const { store, log } = context;
  const backoff = new Backoff();
  return async () => {
    for (const id of store.schedules.repositoriesDue(Date.now())) {
      const warn = (err: unknown): void =>
        log.warn({ err, repository: id }, "A scheduled run couldn't be started, and will be tried again");
      await backoff.attempt(id, () => startDue(context, store.repositories.get(id)), warn);
    }
  };
}

async function startDue(context: Context, known: Repository): Promise<void> {
  const { store, forges, configs } = context;
  const repository = await forges.find(known)?.findRepository(known.owner, known.name);
  if (repository?.id !== known.id || !forges.serves(repository)) {
    store.schedules.replace(known.id, []);
    return;
  }
  configs.forget(repository);
  const config = await configs.recent(repository);
  const reader = forges.reader(repository);
  const branch = repository.defaultBranch;
  const tip = (await reader.tip(branch))?.id;

  for (const { suite: name, lines } of store.schedules.due(repository.id, Date.now())) {
    const suite = config?.config.suites.find((one) => one.name === name);
    const isBehind = store.jobs
      .unfinishedAutomatic(repository.id)
      .some((job) => job.origin === 'schedule' && job.suite === name);
    if (config && suite && tip && !isBehind) {
      const base = await chooseBase(reader, store.jobs.lastScheduledCommit(repository.id, name), tip);
      const branchId = await context.branchSync.update(reader, branch, base);
      const trigger: Trigger = {
        origin: 'schedule',
        branch,
        pull: null,
        writtenAt: Date.now(),
        head: tip,
        sidesOf: (_, target) => branchSides(chooseAnchor(store, { branchId, suite: name, target }, tip, base), tip),
      };
      await startAutomaticRun(context, reader, config, [suite], trigger);
    }
    const [dueAt = 0] = await inThread('nextTimes', { schedules: [lines], after: Date.now() });
    // After a crash just before this, the run is found to be there already.
    store.schedules.advance(repository.id, name, dueAt);
  }
}
