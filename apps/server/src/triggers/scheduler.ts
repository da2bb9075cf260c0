import type { Repository } from '@perfbot/github';
import { servesOwner } from '../commands/access.js';
import type { Context } from '../context.js';
import { chooseAnchor } from '../history/anchors.js';
import { inThread } from '../parsing/in-thread.js';
import { retryTime } from '../retry-time.js';
import { type Occasion, startAutomaticRun } from './automatic-run.js';
import { branchSides, chooseBase } from './branch-sides.js';

/** Starts the suites whose time has come. However many times were missed, a suite runs once. */
export class Scheduler {
  /** By repository id. */
  readonly #setbacks = new Map<number, { failures: number; retryAt: number }>();

  constructor(private readonly context: Context) {}

  async step(): Promise<void> {
    const { store, log } = this.context;
    for (const id of store.schedules.repositoriesDue(Date.now())) {
      const { failures = 0, retryAt = 0 } = this.#setbacks.get(id) ?? {};
      if (Date.now() < retryAt) continue;
      try {
        await this.#fire(store.repositories.get(id));
        this.#setbacks.delete(id);
      } catch (err) {
        log.warn({ err, repository: id }, "A scheduled run couldn't be started, and will be tried again");
        this.#setbacks.set(id, { failures: failures + 1, retryAt: retryTime(err, failures, Date.now()) });
      }
    }
  }

  async #fire(known: Repository): Promise<void> {
    const { store, github, configs, settings } = this.context;
    const repository = await github.findRepository(known.owner, known.name);
    if (repository?.id !== known.id || !servesOwner(settings, repository)) {
      store.schedules.replace(known.id, []);
      return;
    }
    configs.forget(repository);
    const config = await configs.recent(repository);
    const reader = github.reader(repository);
    const branch = repository.defaultBranch;
    const tip = (await reader.commit(`heads/${branch}`))?.id;

    for (const { suite: name, lines } of store.schedules.due(repository.id, Date.now())) {
      const suite = config?.config.suites.find((one) => one.name === name);
      const isBehind = store.jobs
        .unfinishedAutomatic(repository.id)
        .some((job) => job.origin === 'schedule' && job.suite === name);
      if (config && suite && tip && !isBehind) {
        const base = await chooseBase(reader, store.jobs.lastScheduledCommit(repository.id, name), tip);
        const branchId = await this.context.lines.update(reader, branch, base);
        const occasion: Occasion = {
          origin: 'schedule',
          branch,
          pull: null,
          writtenAt: Date.now(),
          head: tip,
          sidesOf: (_, target) => branchSides(chooseAnchor(store, { branchId, suite: name, target }, tip, base), tip),
        };
        await startAutomaticRun(this.context, reader, config, [suite], occasion);
      }
      const [dueAt = 0] = await inThread('nextTimes', { schedules: [lines], after: Date.now() });
      // After a crash just before this, the run is found to be there already.
      store.schedules.advance(repository.id, name, dueAt);
    }
  }
}
