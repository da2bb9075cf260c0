import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '@perfbot/server/store';

/** Clears from a backup what held only at the moment when it was made. */
export function prepareToResume(store: Store, jobsFolder: string): void {
  store.transaction(() => {
    const unfinished = store.jobs.unfinished().map(({ id }) => id);
    for (const id of unfinished) store.jobs.requeue(id, { wasLost: false });
    store.jobs.setUnservedSince(unfinished, null);
    // A worker that is unknown drops its job, whose id may now be another's, and registers again.
    for (const { name } of store.workers.seenSince(0)) store.workers.forget(name);
    // They are the server's that made the backup, if that still runs. If not, they end themselves and are swept away.
    store.machines.forgetUnremoved();
    store.timestamps.set('restore', Date.now());
  });
  // The files were read after the database, and may be of jobs whose ids it will hand out again.
  for (const id of readdirSync(jobsFolder)) {
    if (!store.jobs.find(Number(id))?.endedAt) rmSync(join(jobsFolder, id), { recursive: true });
  }
}
