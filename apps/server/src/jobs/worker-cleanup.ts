import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import type { Worker } from '../store/index.js';

/** Clears away what workers leave in the database and in Redis, however they have gone. */
export class WorkerCleanup extends Loop {
  #isCleaning = false;

  constructor(private readonly context: Context) {
    super(() => this.#step(), 1000, context.log);
  }

  #step(): void {
    const { store, queue, log } = this.context;
    for (const worker of store.workers.seenSince(0)) {
      if (!worker.isEphemeral || this.#isThere(worker) || store.jobs.heldBy(worker.name).length > 0) continue;
      store.workers.forget(worker.name);
      this.context.changed();
    }
    if (this.#isCleaning) return;
    this.#isCleaning = true;
    // Not awaited, because a Redis that has gone holds its answer until it is back.
    void queue
      .keepOnly(() => store.workers.seenSince(0).filter((worker) => this.#isThere(worker)))
      .catch((error: Error) => {
        if (queue.isUp) log.warn(`Former workers' queues and users weren't removed from Redis: ${error.message}`);
      })
      .finally(() => {
        this.#isCleaning = false;
      });
  }

  /** While the server was down, workers had nobody to talk to. */
  #isThere({ seenAt }: Worker): boolean {
    const { startedAt, settings } = this.context;
    return Date.now() - Math.max(seenAt, startedAt) < settings.lostSeconds * 1000;
  }
}
