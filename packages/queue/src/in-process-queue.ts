import type { JobQueue, Listener } from './job-queue.js';

/** Reaches only workers in the server's own process. */
export class InProcessQueue implements JobQueue {
  readonly description = 'a queue inside this process';
  readonly isUp = true;
  readonly #listeners = new Map<string, (jobId: number) => void>();

  async offer(worker: string, jobId: number): Promise<void> {
    this.#listeners.get(worker)?.(jobId);
  }

  async listen(worker: string, onOffer: (jobId: number) => void): Promise<Listener> {
    this.#listeners.set(worker, onOffer);
    return {
      close: async () => {
        if (this.#listeners.get(worker) === onOffer) this.#listeners.delete(worker);
      },
    };
  }

  async take(): Promise<number[]> {
    return [];
  }

  async admit(): Promise<null> {
    return null;
  }

  async keepOnly(): Promise<void> {}

  async close(): Promise<void> {
    this.#listeners.clear();
  }
}
