import type { Allowance, Message } from '../store/index.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** Status edits may use this much of the writes. */
const EDIT_SHARE = 0.5;
/** Status comments and reactions come before anyone knows how long a burst will be, so they have a cap too. */
const ACKNOWLEDGEMENT_SHARE = 0.4;
/** The most of the hour's writes that is kept for results to come, so that a long queue doesn't silence the bot. */
const MAX_RESERVE = 0.7;
/** What each lesser kind leaves of the hour's writes to the kind above it. */
const MARGIN = 0.1;

/** Lets a burst through and then an even flow, so that no window of time ever holds more than the limit. */
class Bucket {
  /** When the bucket will be full again. */
  #fullAt = 0;

  constructor(
    private readonly limit: number,
    private readonly windowMs: number,
  ) {}

  /** `kept` is the share of a burst that must be left. */
  hasRoom(now: number, kept = 0): boolean {
    return this.#fullAt - (this.#burst - 1 - Math.floor(this.#burst * kept)) * this.#stepMs <= now;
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

/** One account's allowance of writes. With the default limits, a long run of writes goes at one a second or less. */
export class WriteBudget {
  readonly #minute: Bucket;
  /** The times of the last hour's writes. Unlike a bucket, this lets a burst of results have all that is left. */
  readonly #hour: number[] = [];
  readonly #acknowledgements: number[] = [];
  readonly #edits: Bucket[];

  constructor(
    perMinute: number,
    private readonly perHour: number,
  ) {
    this.#minute = new Bucket(perMinute, MINUTE_MS);
    this.#edits = [new Bucket(perMinute * EDIT_SHARE, MINUTE_MS), new Bucket(perHour * EDIT_SHARE, HOUR_MS)];
  }

  /** Null where not even a result may be written. `owed` is how many writes the next hour's results will take. */
  allowance(now: number, owed: number): Required<Allowance> | null {
    for (const times of [this.#hour, this.#acknowledgements]) while ((times[0] ?? now) <= now - HOUR_MS) times.shift();
    const left = this.perHour - this.#hour.length;
    if (left < 1 || !this.#minute.hasRoom(now)) return null;
    const spare = left - Math.min(owed, MAX_RESERVE * this.perHour);
    const withAcknowledgements =
      spare > MARGIN * this.perHour &&
      this.#acknowledgements.length < ACKNOWLEDGEMENT_SHARE * this.perHour &&
      this.#minute.hasRoom(now, 0.5);
    return {
      withReplies: spare > 0,
      withAcknowledgements,
      withEdits:
        withAcknowledgements && spare > 2 * MARGIN * this.perHour && this.#edits.every((bucket) => bucket.hasRoom(now)),
    };
  }

  spend(now: number, kind: Message['content']['kind']): void {
    const isEdit = kind === 'edit' || kind === 'progress';
    if (kind === 'status' || kind === 'link' || kind === 'reaction') this.#acknowledgements.push(now);
    this.#hour.push(now);
    for (const bucket of isEdit ? [this.#minute, ...this.#edits] : [this.#minute]) bucket.spend(now);
  }
}
