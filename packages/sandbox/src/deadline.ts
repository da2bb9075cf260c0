/** When a job must end: at its time limit, or once it is cancelled. */
export class Deadline {
  constructor(
    readonly seconds: number,
    private readonly startedAt: number,
    readonly signal: AbortSignal,
  ) {}

  /** A step's limit, cut to what is left of the job's. */
  secondsWithin(limit: number): number {
    return Math.min(limit, Math.max(0, Math.ceil(this.seconds - (Date.now() - this.startedAt) / 1000)));
  }

  signalWithin(limit: number): AbortSignal {
    return withTimeout(this.signal, Math.ceil(this.secondsWithin(limit) * 1000));
  }
}

/** Node 20 collects an `AbortSignal.timeout` that only `AbortSignal.any` holds, and then it never fires. */
export function withTimeout(signal: AbortSignal, ms: number): AbortSignal {
  const timeout = AbortSignal.timeout(ms);
  // It keeps one that has a listener.
  timeout.addEventListener('abort', () => {}, { once: true });
  return AbortSignal.any([signal, timeout]);
}
