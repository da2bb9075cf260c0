import type { RedisAccess } from '@perfbot/contracts/worker';
import type { Redis } from 'ioredis';
import { addressAt, connect, optionsOf } from './redis-connection.js';

const WAIT_SECONDS = 5;

/** A worker's whole use of Redis: it blocks on the marker that BullMQ sets when its queue gets a job. */
export class QueueWatch {
  private constructor(
    private readonly redis: Redis,
    private readonly key: string,
  ) {}

  /** `place` is where this machine reaches Redis, if that differs. Any credentials in it go unused. */
  static async open({ redis, key }: RedisAccess, place: string | null): Promise<QueueWatch> {
    const { db, username, password } = optionsOf(redis);
    const address = addressAt(place ?? redis, db ?? 0, { username: username ?? '', password: password ?? '' });
    const options = { commandTimeout: 3000 * WAIT_SECONDS, enableReadyCheck: false, disableClientInfo: true };
    return new QueueWatch(await connect(address, options), key);
  }

  /** Resolves when there may be an offer, and after a few seconds in any case. Rejects when Redis is lost. */
  async wait(): Promise<void> {
    await this.redis.bzpopmin(this.key, WAIT_SECONDS);
  }

  close(): void {
    this.redis.disconnect();
  }
}
