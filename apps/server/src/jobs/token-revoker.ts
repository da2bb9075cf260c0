import { ForgeError } from '@perfbot/forge';
import type { Logger } from 'pino';
import type { Forges } from '../forges.js';
import { Loop } from '../loop.js';
import type { Job, Store } from '../store/index.js';

/** Ends the tokens for fetching that a job's code can have read, once that attempt at the job is over. */
export class TokenRevoker extends Loop {
  /** They are secrets, so they are not stored. One that a restart forgets ends by itself, within the hour. */
  readonly #issued = new Map<string, Pick<Job, 'id' | 'attempt' | 'repositoryId'>>();

  constructor(
    private readonly store: Store,
    private readonly forges: Forges,
    log: Logger,
  ) {
    super(() => this.#step(), 10_000, log);
  }

  revokeAfter(job: Job, token: string): void {
    this.#issued.set(token, job);
  }

  async #step(): Promise<void> {
    for (const [token, { id, attempt, repositoryId }] of this.#issued) {
      const job = this.store.jobs.find(id);
      if (job?.state === 'running' && job.attempt === attempt) continue;
      this.#issued.delete(token);
      const { gitAccess } = this.forges.of(this.store.repositories.get(repositoryId));
      if ('relay' in gitAccess) continue;
      await gitAccess.revokeFetchToken(token).catch((error: unknown) => {
        if (error instanceof ForgeError && error.isTransient) this.#issued.set(token, { id, attempt, repositoryId });
        throw error;
      });
    }
  }
}
