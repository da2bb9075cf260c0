import type { RedisAccess } from '@perfbot/contracts/worker';
import { Queue, QueueKeys, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { JobQueue, Listener, QueueOwner } from './job-queue.js';
import { addressAt, connect, describeRedis, isRefusal, withRedis } from './redis-connection.js';
import { RedisUsers } from './redis-users.js';

const ROOT = 'perfbot';
const PROBE_INTERVAL_MS = 1000;
const PROBE_PATIENCE_MS = 5000;
const SWEEP_INTERVAL_MS = 60_000;
const offerSchema = z.object({ id: z.number().int() });

/** `address` is a `redis://` or `rediss://` URL, or the path of a socket. Only the first connection must succeed. */
export async function connectRedisQueue(address: string, onError: (error: Error) => void): Promise<JobQueue> {
  let lastMessage: string | null = null;
  // One line for each outage, not one for each try to reconnect.
  const report = (error: Error): void => {
    if (error.message !== lastMessage) onError(error);
    lastMessage = error.message;
  };
  const redis = await connect(address, { retryStrategy: (tries) => Math.min(100 * tries, 2000) }, report);
  redis.on('ready', () => {
    lastMessage = null;
  });
  return new RedisQueue(redis, describeRedis(address), report);
}

/** The policy is null where Redis won't say. Rejects when it can't be reached. */
export function inspectRedis(address: string): Promise<{ evictionPolicy: string | null; obstacle: string | null }> {
  return withRedis(address, async (redis) => ({
    evictionPolicy: /^maxmemory_policy:(\S+)/m.exec(await redis.info('memory').catch(() => ''))?.[1] ?? null,
    obstacle: await new RedisUsers(redis).findObstacle(),
  }));
}

/** Ends workers' access at once, whether or not the server runs. */
export function removeRedisUsers(address: string, owners: QueueOwner[]): Promise<void> {
  return withRedis(address, async (redis) => {
    const users = new RedisUsers(redis);
    if ((await users.findObstacle()) === null) await users.remove(owners);
  });
}

/** One BullMQ queue for each worker. */
class RedisQueue implements JobQueue {
  readonly #queues = new Map<string, Queue>();
  readonly #users: RedisUsers;
  readonly #prefix: string;
  readonly #probes = setInterval(() => void this.#probe(), PROBE_INTERVAL_MS).unref();
  #probedAt: number | null = null;
  #takesWrites = true;
  /** Null where Redis may hold something new, since a worker can come and go between two sweeps. */
  #swept: { owners: string; at: number } | null = null;

  constructor(
    private readonly redis: Redis,
    readonly description: string,
    private readonly onError: (error: Error) => void,
  ) {
    this.#users = new RedisUsers(redis);
    // It may have restarted from an older snapshot.
    redis.on('ready', () => {
      this.#swept = null;
    });
    // A user's key pattern holds in every database, so two servers' keys must differ by more than that.
    this.#prefix = redis.options.db ? `${ROOT}:@${redis.options.db}` : ROOT;
  }

  get isUp(): boolean {
    const isSilent = this.#probedAt !== null && performance.now() - this.#probedAt > PROBE_PATIENCE_MS;
    return this.redis.status === 'ready' && this.#takesWrites && !isSilent;
  }

  async offer(worker: string, jobId: number): Promise<void> {
    // BullMQ would hold the call until Redis is back.
    if (!this.isUp) throw new Error(`${this.description} is down.`);
    // The id makes BullMQ ignore a repeat of an offer that still waits.
    const options = { jobId: `job-${jobId}`, removeOnComplete: true, removeOnFail: true };
    await this.#queue(worker).add('offer', { id: jobId }, options);
  }

  async listen(worker: string, onOffer: (jobId: number) => void): Promise<Listener> {
    // BullMQ's job ends as soon as the id is handed over. The benchmark is held by heartbeats to the server instead,
    // so it neither stalls nor runs twice when Redis loses a lock.
    const consumer = new Worker(worker, async (job) => onOffer(offerSchema.parse(job.data).id), {
      connection: this.redis,
      prefix: this.#prefix,
      runRetryDelay: 1000,
    });
    consumer.on('error', this.onError);
    await consumer.waitUntilReady();
    return { close: () => consumer.close(true) };
  }

  async take(worker: string): Promise<number[]> {
    if (!this.isUp) return [];
    const queue = this.#queue(worker);
    const offers = await queue.getWaiting();
    // One that arrives in between stays, with the marker that tells of it.
    await Promise.all(offers.map((offer) => offer.remove()));
    return offers.map(({ data }) => offerSchema.parse(data).id);
  }

  async admit(owner: QueueOwner, place: string): Promise<RedisAccess | null> {
    if (!this.isUp) throw new Error(`${this.description} is down.`);
    const key = new QueueKeys(this.#prefix).toKey(owner.name, 'marker');
    let obstacle = await this.#users.findObstacle();
    try {
      if (obstacle === null) {
        const credentials = await this.#users.add(owner, key);
        this.#swept = null;
        return { redis: addressAt(place, this.redis.options.db ?? 0, credentials), key };
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;
      obstacle = 'Redis refuses to add a user.';
    }
    this.onError(new Error(`${obstacle} So workers are not told its address, and poll the server for jobs.`));
    return null;
  }

  async keepOnly(owners: () => QueueOwner[]): Promise<void> {
    const current = JSON.stringify(owners().map(({ name, session }) => [name, session]));
    if (this.redis.status !== 'ready') return;
    if (current === this.#swept?.owners && performance.now() - this.#swept.at < SWEEP_INTERVAL_MS) return;
    this.#swept = { owners: current, at: performance.now() };
    try {
      await this.#users.keepOnly(owners);
      await this.#removeOtherQueues(() => new Set(owners().map(({ name }) => name)));
    } catch (error) {
      this.#swept = null;
      throw error;
    }
  }

  async #removeOtherQueues(names: () => Set<string>): Promise<void> {
    const kept = names();
    const unused = [...this.#queues].filter(([name]) => !kept.has(name));
    for (const [name] of unused) this.#queues.delete(name);
    await Promise.all(unused.map(([, queue]) => queue.close()));
    for await (const keys of this.redis.scanStream({ match: `${ROOT}:*`, count: 1000 })) {
      const prefixes = [...names()].map((name) => `${this.#prefix}:${name}:`);
      const stale = (keys as string[]).filter((key) => !prefixes.some((prefix) => key.startsWith(prefix)));
      if (stale.length > 0) await this.redis.del(stale);
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#probes);
    this.redis.disconnect();
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }

  /** A Redis that is frozen, full or read-only keeps its connections. With XX, the write leaves no key. */
  async #probe(): Promise<void> {
    if (this.#probedAt !== null || this.redis.status !== 'ready') return;
    this.#probedAt = performance.now();
    try {
      await this.redis.set(`${ROOT}:probe`, '', 'XX');
      this.#takesWrites = true;
    } catch (error) {
      this.#takesWrites = false;
      if (isRefusal(error)) this.onError(error as Error);
    }
    this.#probedAt = null;
  }

  #queue(worker: string): Queue {
    let queue = this.#queues.get(worker);
    if (!queue) {
      queue = new Queue(worker, { connection: this.redis, prefix: this.#prefix, streams: { events: { maxLen: 100 } } });
      queue.on('error', this.onError);
      this.#queues.set(worker, queue);
      this.#swept = null;
    }
    return queue;
  }
}
