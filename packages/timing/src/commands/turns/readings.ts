const FIELDS = [
  /** The nanoseconds of a turn. */
  'wall',
  'threads',
  /** The threads that wanted a core at its end. With none, the launch was waiting for something else. */
  'runnable',
  /** The CPU time of those that were still there, and their waits for a core. */
  'run',
  'wait',
  /** The same for the one that ran longest. */
  'busiestRun',
  'busiestWait',
  /** What a virtual machine's host took from all of its cores. */
  'stolen',
  /** Resident memory. */
  'bytes',
  /** 1 where the busiest thread was stopped while it read the clock. */
  'readsClock',
  /** The parents that don't wait for their children, whose CPU time is then lost. */
  'disowns',
] as const;

/** What the timer sees of a running launch. */
export type Reading = Record<(typeof FIELDS)[number], number>;

/** Of words such as `wall=40000000`. */
export function parseReading(words: string[]): Reading {
  const named = new Map(words.map((word) => word.split('=', 2) as [string, string]));
  return Object.fromEntries(FIELDS.map((field) => [field, Number(named.get(field)) || 0])) as Reading;
}

/** The readings of one launch. */
export class Readings {
  readonly sums = parseReading([]);
  count = 0;
  /** Those that found it waiting, and the length of their turns. */
  readonly idle = { count: 0, wall: 0 };
  peakBytes = 0;
  #undisturbed = 0;
  /** The CPU time of the turns in which its threads had to share cores. */
  #crowdedRun = 0;

  constructor(private readonly cores: number) {}

  add(reading: Reading): void {
    const { wall, runnable, run, busiestRun, busiestWait, bytes } = reading;
    for (const field of FIELDS) this.sums[field] += reading[field];
    this.count++;
    this.peakBytes = Math.max(this.peakBytes, bytes);
    // More threads than cores also wait for each other, and that is their own doing.
    this.#undisturbed += Math.min(wall, Math.max(wall - busiestWait, busiestRun, run / this.cores));
    if (runnable > this.cores) this.#crowdedRun += run;
    if (runnable > 0) return;
    this.idle.count++;
    this.idle.wall += wall;
  }

  /** A launch's `wall` time, had no other program held a core. `cpu` is all of its CPU time. */
  undisturbed(wall: number, cpu: number): number {
    // The last turn has no reading.
    const scale = wall / this.sums.wall;
    // Threads that end within a turn are in no reading, but the others have waited for them.
    const unseen = Math.max(0, cpu - scale * this.sums.run);
    const waitedFor = (unseen / this.cores) * (this.#crowdedRun / Math.max(1, this.sums.run));
    return Math.min(wall, Math.max(cpu / this.cores, scale * this.#undisturbed + waitedFor));
  }

  mean(field: keyof Reading): number {
    return this.sums[field] / Math.max(1, this.count);
  }
}
