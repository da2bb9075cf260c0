import { decodeEvents, GitHubError, type GitHubEvent, type Posting } from '@perfbot/github';
import type { Delivery } from '@perfbot/store';
import { servesOwner } from '../commands/access.js';
import { answerPosting, apologiseFor } from '../commands/answer-posting.js';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { retryTime } from '../retry-time.js';

const THREADS_AT_ONCE = 16;
const DELIVERIES_PER_STEP = 50;
/** Longer than GitHub's hourly rate limit. */
const OUTAGE_PATIENCE_MS = 2 * 3600_000;
const TRIES_FOR_OTHER_FAULTS = 3;

/**
 * Works through the stored deliveries. A thread's commands are taken one at a time, in the order of their arrival,
 * but one that has to wait for a retry steps aside.
 */
export class Inbox {
  readonly #loop: Loop;
  readonly #busyThreads = new Map<string, Promise<void>>();
  /** The threads of deliveries that have been read and not yet dealt with. */
  readonly #threadOf = new Map<number, string>();

  constructor(private readonly context: Context) {
    this.#loop = new Loop(() => this.#step(), 500, context.log);
  }

  start(): void {
    this.#loop.start();
  }

  wake(): void {
    this.#loop.wake();
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    await Promise.all(this.#busyThreads.values());
  }

  #step(): void {
    const { deliveries } = this.context.store;
    let read = 0;
    for (const id of deliveries.dueIds(Date.now())) {
      if (this.#busyThreads.size >= THREADS_AT_ONCE) break;
      if (this.#busyThreads.has(this.#threadOf.get(id) ?? '')) continue;
      if (++read > DELIVERIES_PER_STEP) {
        this.wake();
        break;
      }
      const delivery = deliveries.get(id);
      const posting = this.#read(delivery);
      if (posting) this.#begin(delivery, posting);
      else deliveries.finish(id);
    }
  }

  /** Notes what the delivery says of a pull request's head, and returns the text that it may bring. */
  #read(delivery: Delivery): Posting | null {
    const { settings, store, log } = this.context;
    let events: GitHubEvent[] = [];
    try {
      events = decodeEvents(delivery.event, JSON.parse(delivery.payload));
    } catch (err) {
      log.error({ err, delivery: delivery.guid }, "A delivery doesn't have the shape of a GitHub App's webhook");
    }
    for (const event of events) {
      if (event.kind === 'head-move' && servesOwner(settings, event.repository)) {
        store.threads.addHeadSighting(event.repository.id, event.pull, event);
      }
    }
    return events.find((event) => event.kind === 'posting') ?? null;
  }

  #begin(delivery: Delivery, posting: Posting): void {
    const thread = `${posting.repository.id}#${posting.thread.number}`;
    this.#threadOf.set(delivery.id, thread);
    if (this.#busyThreads.has(thread)) return;
    const work = this.#answer(delivery, posting).then(
      () => this.wake(),
      (err: unknown) => this.context.log.error({ err, delivery: delivery.guid }, "A delivery's fate wasn't stored"),
    );
    this.#busyThreads.set(
      thread,
      work.finally(() => {
        this.#busyThreads.delete(thread);
        this.#threadOf.delete(delivery.id);
      }),
    );
  }

  async #answer(delivery: Delivery, posting: Posting): Promise<void> {
    const { store, log } = this.context;
    try {
      await answerPosting(this.context, posting, delivery.receivedAt);
    } catch (err) {
      if (!this.#loop.isRunning) return;
      log.warn({ err, delivery: delivery.guid }, "A command couldn't be dealt with");
      if (deservesRetry(err, delivery)) {
        store.deliveries.postpone(delivery.id, retryTime(err, delivery.failures, Date.now()));
        return;
      }
      apologiseFor(this.context, posting, delivery.receivedAt, err);
    }
    store.deliveries.finish(delivery.id);
  }
}

function deservesRetry(error: unknown, { failures, receivedAt }: Delivery): boolean {
  if (failures + 1 < TRIES_FOR_OTHER_FAULTS) return true;
  return error instanceof GitHubError && error.isTransient && Date.now() - receivedAt < OUTAGE_PATIENCE_MS;
}
