import { join } from 'node:path';
import { openStore, type Store } from '@perfbot/server/store';
import { expect, onTestFinished, vi } from 'vitest';
import type { Conversation } from './conversation.js';

/** A look into a conversation's server, and ways to push to it. */
export function watchHistory(talk: Conversation) {
  const store: Store = openStore(join(talk.dir, 'server', 'perfbot.db'));
  onTestFinished(store.close);
  const as = 'maintainer';
  const { repository } = talk;
  const jobs = () => {
    const all = [];
    for (let job = store.jobs.find(1); job; job = store.jobs.find(job.id + 1)) all.push(job);
    return all;
  };
  const series = () => store.history.seriesOf(repository.id);

  /** Waits until nothing is left to measure, check or search. */
  async function atRest() {
    const pending = () =>
      [
        store.deliveries.dueIds(2 ** 50),
        store.jobs.unfinished(),
        store.seriesGroups.due(),
        store.bisections.idle(),
      ].flat();
    await vi.waitFor(() => expect(store.transaction(pending)).toEqual([]), { timeout: 150_000, interval: 50 });
  }

  /** Commits that nothing hears of yet, each with these files, on top of the earlier ones. */
  async function prepare(...changes: Record<string, string>[]): Promise<string[]> {
    const commits = [];
    for (const files of changes) commits.push(await repository.commit({ as, branch: 'work', files }));
    return commits;
  }

  async function push(to: string, force = false) {
    await repository.push({ as, branch: 'main', to, force });
    await atRest();
  }

  return {
    store,
    jobs,
    series,
    atRest,
    prepare,
    push,
    points: (one = series()[0]) => store.history.points(one).map(({ commit, value }) => [commit, value]),
    bases: (origin: string) =>
      jobs()
        .filter((job) => job.origin === origin && job.attempt > 0)
        .map(({ runId }) => store.runs.get(runId).plan.request.sides[0].commit),
  };
}

export const today = () => new Date().toISOString().slice(0, 10);
export const sized = (bytes: number, path = 'index.js') => ({ [path]: 'x'.repeat(bytes) });
