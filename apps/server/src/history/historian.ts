import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { retryTime } from '../retry-time.js';
import { checkTrack } from './check-track.js';
import { tellOfFinding } from './issues/tell-of-finding.js';
import { advanceSearch } from './search/advance-search.js';

/**
 * Carries a change from the stored points to its issue. Each stage reads what the one before has stored.
 *
 *     points ─check─▶ search ─advance─▶ finding ─tell─▶ outbox
 */
export class Historian {
  readonly #loops: Loop[];
  readonly #setbacks = new Map<string, { failures: number; retryAt: number }>();

  constructor(private readonly context: Context) {
    const { store, log } = context;
    const check = async (): Promise<void> => {
      for (const track of store.tracks.due()) await this.#try(`track ${track.id}`, () => checkTrack(context, track));
    };
    const advance = async (): Promise<void> => {
      for (const id of store.searches.idle()) {
        await this.#try(`search ${id}`, () => {
          store.transaction(() => advanceSearch(context, store.searches.get(id)));
          context.changed();
        });
      }
    };
    const tell = async (): Promise<void> => {
      for (const { id } of store.findings.due().reverse())
        await this.#try(`finding ${id}`, () => tellOfFinding(context, id));
    };
    this.#loops = [check, advance, tell].map((step) => new Loop(step, 5000, log));
  }

  start(): void {
    for (const loop of this.#loops) loop.start();
  }

  wake(): void {
    for (const loop of this.#loops) loop.wake();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }

  /** One that fails waits, and holds up no other. */
  async #try(subject: string, work: () => void | Promise<void>): Promise<void> {
    const { failures = 0, retryAt = 0 } = this.#setbacks.get(subject) ?? {};
    if (Date.now() < retryAt || !this.#loops[0]?.isRunning) return;
    try {
      await work();
      this.#setbacks.delete(subject);
    } catch (err) {
      this.context.log.warn({ err, subject }, 'A step of history failed, and will be tried again');
      this.#setbacks.set(subject, { failures: failures + 1, retryAt: retryTime(err, failures, Date.now()) });
    }
  }
}
