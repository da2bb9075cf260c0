import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { z } from 'zod';
import type { JobQueue, Listener } from './job-queue.js';

const PREFIX = 'perfbot';
const offerSchema = z.object({ id: z.number().int() });

/** With no credentials. */
const describe = (address: string): string => `Redis at ${address.replace(/\/\/.*@/, '//').replace(/\?.*/, '')}`;

/** `address` is a `redis://` or `rediss://` URL, or the path of a socket. Only the first connection must succeed. */
export async function connectRedisQueue(address: string, onError: (error: Error) => void): Promise<JobQueue> {
  let lastMessage: string | null = null;
  // One line for each outage, not one for each try to reconnect.
  const report = (error: Error): void => {
    if (error.message !== lastMessage) onError(error);
    lastMessage = error.message;
  };
  const redis = await connect(address, report);
  redis.on('ready', () => {
    lastMessage = null;
  });
  return new RedisQueue(redis, describe(address), report);
}

async function connect(address: string, onLaterError: (error: Error) => void): Promise<Redis> {
  const redis = new Redis(address, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => Math.min(100 * tries, 2000),
  });
  let lastError: Error | null = null;
  const remember = (error: Error): void => {
    lastError ??= error;
  };
  redis.on('error', remember);
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw new Error(`Can't connect to ${describe(address)}: ${(lastError ?? (error as Error)).message}`);
  }
  return redis.off('error', remember).on('error', onLaterError);
}

/** Null where Redis won't say. Rejects when it can't be reached. */
export async function readEvictionPolicy(address: string): Promise<string | null> {
  const redis = await connect(address, () => {});
  const memory = await redis.info('memory').catch(() => '');
  redis.disconnect();
  return /^maxmemory_policy:(\S+)/m.exec(memory)?.[1] ?? null;
}

/** One BullMQ queue for each worker. */
class RedisQueue implements JobQueue {
  readonly #queues = new Map<string, Queue>();

  constructor(
    private readonly redis: Redis,
    readonly description: string,
    private readonly onError: (error: Error) => void,
  ) {}

  get isUp(): boolean {
    return this.redis.status === 'ready';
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
      prefix: PREFIX,
      runRetryDelay: 1000,
    });
    consumer.on('error', this.onError);
    await consumer.waitUntilReady();
    return { close: () => consumer.close(true) };
  }

  async close(): Promise<void> {
    this.redis.disconnect();
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }

  #queue(worker: string): Queue {
    let queue = this.#queues.get(worker);
    if (!queue) {
      queue = new Queue(worker, { connection: this.redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } });
      queue.on('error', this.onError);
      this.#queues.set(worker, queue);
    }
    return queue;
  }
}
