import { setImmediate } from 'node:timers/promises';
import { ForgeError, type ForgeEvent } from '@perfbot/forge';
import { retryTime } from '../backoff.js';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import type { StoredDelivery } from '../store/index.js';
import { type Task, taskOf } from './tasks.js';

const INTERVAL_MS = 500;
const LANES_AT_ONCE = 16;
const DELIVERIES_PER_STEP = 50;
/** Longer than an hourly rate limit. */
const OUTAGE_PATIENCE_MS = 2 * 3600_000;
const TRIES_FOR_OTHER_FAULTS = 3;

/**
 * Works through the stored deliveries. Those of a thread or a branch are taken one at a time, in the order of their
 * arrival, but one that has to wait for a retry steps aside.
 */
export class Inbox extends Loop {
  /** By lane, the ids of the deliveries that have been read, oldest first. */
  readonly #waiting = new Map<string, number[]>();
  readonly #taken = new Set<number>();
  readonly #busyLanes = new Map<string, Promise<void>>();

  constructor(private readonly context: Context) {
    super(() => this.#step(), INTERVAL_MS, context.log);
  }

  override async stop(): Promise<void> {
    await super.stop();
    await Promise.all(this.#busyLanes.values());
  }

  #step(): void {
    const { deliveries } = this.context.store;
    const unread = deliveries.dueIds(Date.now()).filter((id) => !this.#taken.has(id));
    for (const id of unread.slice(0, DELIVERIES_PER_STEP)) {
      const lane = this.#read(deliveries.get(id))[0]?.lane;
      if (lane === undefined) {
        deliveries.finish(id);
        continue;
      }
      this.#taken.add(id);
      const ids = this.#waiting.get(lane) ?? [];
      ids.push(id);
      this.#waiting.set(lane, ids);
    }
    if (unread.length > DELIVERIES_PER_STEP) this.wake();

    for (const [lane, ids] of this.#waiting) {
      if (this.#busyLanes.size >= LANES_AT_ONCE) break;
      if (!this.#busyLanes.has(lane)) this.#busyLanes.set(lane, this.#drain(lane, ids));
    }
  }

  async #drain(lane: string, ids: number[]): Promise<void> {
    const { store, log } = this.context;
    for (let id = ids.shift(); id !== undefined && this.isRunning; id = ids.shift()) {
      await setImmediate();
      try {
        await this.#carryOut(store.deliveries.get(id));
        this.#taken.delete(id);
      } catch (err) {
        log.error({ err, delivery: id }, "A delivery's fate wasn't stored");
        setTimeout(() => this.#taken.delete(id), INTERVAL_MS).unref();
      }
    }
    this.#waiting.delete(lane);
    this.#busyLanes.delete(lane);
    if (this.#waiting.size > 0) this.wake();
  }

  #read(delivery: StoredDelivery): Task[] {
    const forge = this.context.forges.find(delivery);
    if (!forge) return [];
    let events: ForgeEvent[] = [];
    try {
      events = forge.decode(delivery);
    } catch (err) {
      const message = `A delivery doesn't have the shape of ${forge.kind.name}'s webhooks`;
      this.context.log.error({ err, delivery: delivery.guid }, message);
    }
    return events.flatMap((event) => taskOf(this.context, forge, event, delivery.receivedAt) ?? []);
  }

  async #carryOut(delivery: StoredDelivery): Promise<void> {
    const { store, log } = this.context;
    for (const task of this.#read(delivery)) {
      try {
        await task.run();
      } catch (err) {
        if (!this.isRunning) return;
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

function deservesRetry(error: unknown, { failures, receivedAt }: StoredDelivery): boolean {
  if (failures + 1 < TRIES_FOR_OTHER_FAULTS) return true;
  return error instanceof ForgeError && error.isTransient && Date.now() - receivedAt < OUTAGE_PATIENCE_MS;
}
