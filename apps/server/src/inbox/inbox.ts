import { decodeEvents, GitHubError, type GitHubEvent } from '@perfbot/github';
import type { Delivery } from '@perfbot/store';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { retryTime } from '../retry-time.js';
import { type Task, takeIn } from './tasks.js';

const LANES_AT_ONCE = 16;
const DELIVERIES_PER_STEP = 50;
/** Longer than GitHub's hourly rate limit. */
const OUTAGE_PATIENCE_MS = 2 * 3600_000;
const TRIES_FOR_OTHER_FAULTS = 3;

/**
 * Works through the stored deliveries. Those of a thread or a branch are taken one at a time, in the order of their
 * arrival, but one that has to wait for a retry steps aside.
 */
export class Inbox {
  readonly #loop: Loop;
  readonly #busyLanes = new Map<string, Promise<void>>();
  /** The lanes of deliveries that have been read and not yet dealt with. */
  readonly #laneOf = new Map<number, string>();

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
    await Promise.all(this.#busyLanes.values());
  }

  #step(): void {
    const { deliveries } = this.context.store;
    let read = 0;
    for (const id of deliveries.dueIds(Date.now())) {
      if (this.#busyLanes.size >= LANES_AT_ONCE) break;
      if (this.#busyLanes.has(this.#laneOf.get(id) ?? '')) continue;
      if (++read > DELIVERIES_PER_STEP) {
        this.wake();
        break;
      }
      const delivery = deliveries.get(id);
      const tasks = this.#read(delivery);
      if (tasks[0]) this.#begin(delivery, tasks[0].lane, tasks);
      else deliveries.finish(id);
    }
  }

  #read(delivery: Delivery): Task[] {
    let events: GitHubEvent[] = [];
    try {
      events = decodeEvents(delivery.event, JSON.parse(delivery.payload));
    } catch (err) {
      this.context.log.error(
        { err, delivery: delivery.guid },
        "A delivery doesn't have the shape of GitHub's webhooks",
      );
    }
    return events.flatMap((event) => takeIn(this.context, event, delivery.receivedAt) ?? []);
  }

  #begin(delivery: Delivery, lane: string, tasks: Task[]): void {
    this.#laneOf.set(delivery.id, lane);
    if (this.#busyLanes.has(lane)) return;
    const work = this.#carryOut(delivery, tasks).then(
      () => this.wake(),
      (err: unknown) => this.context.log.error({ err, delivery: delivery.guid }, "A delivery's fate wasn't stored"),
    );
    this.#busyLanes.set(
      lane,
      work.finally(() => {
        this.#busyLanes.delete(lane);
        this.#laneOf.delete(delivery.id);
      }),
    );
  }

  async #carryOut(delivery: Delivery, tasks: Task[]): Promise<void> {
    const { store, log } = this.context;
    for (const task of tasks) {
      try {
        await task.run();
      } catch (err) {
        if (!this.#loop.isRunning) return;
        log.warn({ err, delivery: delivery.guid }, "A delivery couldn't be dealt with");
        if (deservesRetry(err, delivery)) {
          store.deliveries.postpone(delivery.id, retryTime(err, delivery.failures, Date.now()));
          return;
        }
        await task.giveUp?.(err);
      }
    }
    store.deliveries.finish(delivery.id);
  }
}

function deservesRetry(error: unknown, { failures, receivedAt }: Delivery): boolean {
  if (failures + 1 < TRIES_FOR_OTHER_FAULTS) return true;
  return error instanceof GitHubError && error.isTransient && Date.now() - receivedAt < OUTAGE_PATIENCE_MS;
}
