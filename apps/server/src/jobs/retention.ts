import type { Context } from '../context.js';
import { WINDOW_MS } from '../inbox/redeliver.js';
import { WORKER_MEMORY_MS } from './fleet.js';
import { JobFiles } from './job-files.js';

const DAY_MS = 86_400_000;
const SIZED_AT_ONCE = 1000;

/** Removes jobs' files by age and size, and forgets old deliveries, messages, workers and machines. Results and history stay. */
export async function removeOldFiles({ store, settings, log }: Context): Promise<void> {
  const { keptFiles, jobs } = store;
  const filesOf = (id: number): JobFiles => new JobFiles(settings.dataDir, jobs.get(id));
  const sizes: { jobId: number; bytes: number }[] = [];
  for (const jobId of keptFiles.unsized(SIZED_AT_ONCE)) sizes.push({ jobId, bytes: await filesOf(jobId).bytes() });
  keptFiles.addSizes(sizes);

  const now = Date.now();
  const surplus = keptFiles.surplus(now - settings.keepDays * DAY_MS, settings.keepBytes);
  for (const id of surplus) {
    await filesOf(id).remove();
    keptFiles.markRemoved(id, now);
  }
  if (surplus.length > 0) log.info({ jobs: surplus.length }, "Old jobs' files were removed");
  // Until then, the forge may repeat a delivery.
  store.deliveries.forgetFinished(now - 2 * WINDOW_MS);
  store.messages.forgetFinished(now - 2 * WINDOW_MS);
  store.workers.forgetBefore(now - WORKER_MEMORY_MS);
  store.machines.forgetBefore(now - WORKER_MEMORY_MS);
}
