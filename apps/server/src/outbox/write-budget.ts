const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** Status edits may use this much of the hour's writes. The rest is kept for replies and results. */
const EDIT_SHARE = 0.5;

/** Lets a burst through and then an even flow, so that no window of time ever holds more than the limit. */
class Bucket {
  /** When the bucket will be full again. */
  #fullAt = 0;

  constructor(
    private readonly limit: number,
    private readonly windowMs: number,
  ) {}

  hasRoom(now: number): boolean {
    return this.#fullAt - (this.#burst - 1) * this.#stepMs <= now;
  }

  spend(now: number): void {
    this.#fullAt = Math.max(this.#fullAt, now) + this.#stepMs;
  }

  get #burst(): number {
    return Math.max(1, Math.floor(this.limit / 4));
  }

  get #stepMs(): number {
    return this.windowMs / Math.max(1, this.limit - this.#burst);
  }
}

/** One installation's allowance of writes. With GitHub's limits, a long run of writes goes at one a second or less. */
export class WriteBudget {
  readonly #all: Bucket[];
  readonly #edits: Bucket[];

  constructor(perMinute: number, perHour: number) {
    this.#all = [new Bucket(perMinute, MINUTE_MS), new Bucket(perHour, HOUR_MS)];
    this.#edits = [new Bucket(perMinute * EDIT_SHARE, MINUTE_MS), new Bucket(perHour * EDIT_SHARE, HOUR_MS)];
  }

  allowsWrite(now: number): boolean {
    return this.#all.every((bucket) => bucket.hasRoom(now));
  }

  allowsEdit(now: number): boolean {
    return this.allowsWrite(now) && this.#edits.every((bucket) => bucket.hasRoom(now));
  }

  spend(now: number, { isEdit }: { isEdit: boolean }): void {
    for (const bucket of isEdit ? [...this.#all, ...this.#edits] : this.#all) bucket.spend(now);
  }
}
