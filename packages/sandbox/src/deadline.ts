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
    return AbortSignal.any([this.signal, AbortSignal.timeout(Math.ceil(this.secondsWithin(limit) * 1000))]);
  }
}
