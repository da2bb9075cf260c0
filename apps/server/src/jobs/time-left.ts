import type { Job } from '../store/index.js';

/** So that a job which is a moment late isn't called overdue. */
const GRACE_SECONDS = 5;

export interface TimeLeft {
  /** Less than nothing once the estimate has run out. */
  seconds: number;
  isOverdue: boolean;
}

/** Counts down the estimates of started jobs. A worker makes one as a benchmark begins, and repeats it until the next. */
export class Countdown {
  /** By job id: the worker's last estimate, and when it was first heard. */
  #told = new Map<number, { estimate: string; at: number }>();

  /** By job id. Those that are not among `started` are forgotten. */
  read(started: Job[], expectedSeconds: (job: Job) => number, now: number): Map<number, TimeLeft> {
    const earlier = this.#told;
    this.#told = new Map();
    return new Map(
      started.map((job) => {
        const { step, subject, done, secondsLeft = null } = job.progress ?? {};
        const estimate = JSON.stringify([job.attempt, step, subject, done, secondsLeft]);
        const known = earlier.get(job.id);
        const told = known?.estimate === estimate ? known : { estimate, at: job.heardAt ?? now };
        this.#told.set(job.id, told);
        const [length, since] =
          secondsLeft === null ? [expectedSeconds(job), job.startedAt ?? now] : [secondsLeft, told.at];
        const seconds = length - (now - since) / 1000;
        return [job.id, { seconds, isOverdue: seconds < -GRACE_SECONDS }];
      }),
    );
  }
}
