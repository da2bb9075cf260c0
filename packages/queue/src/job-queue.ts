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
  listen(worker: string, onOffer: (jobId: number) => void): Promise<Listener>;
  close(): Promise<void>;
}
