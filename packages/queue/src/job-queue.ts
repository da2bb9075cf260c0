import type { RedisAccess } from '@perfbot/contracts/worker';

/** One process of a worker. */
export interface QueueOwner {
  name: string;
  session: string;
}

export interface Listener {
  close(): Promise<void>;
}

/**
 * Tells a worker which job to claim. An offer may be lost, late or doubled: the server repeats it until the job is
 * claimed, and only the claim decides who runs it.
 */
export interface JobQueue {
  /** For people: what carries the offers. */
  readonly description: string;
  /** Whether offers can pass just now. */
  readonly isUp: boolean;
  offer(worker: string, jobId: number): Promise<void>;
  /** For a worker in this process. */
  listen(worker: string, onOffer: (jobId: number) => void): Promise<Listener>;
  /** Removes and returns the offers that wait for a worker in another process. */
  take(worker: string): Promise<number[]>;
  /** Lets a worker watch its own queue, at the address `place`. Null where it can't be kept from the others. */
  admit(owner: QueueOwner, place: string): Promise<RedisAccess | null>;
  /** Removes the queues and the access of all other workers. `owners` is asked late, since they come and go. */
  keepOnly(owners: () => QueueOwner[]): Promise<void>;
  close(): Promise<void>;
}
