import { createHash, randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { QueueOwner } from './job-queue.js';
import { type Credentials, isRefusal } from './redis-connection.js';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * A Redis user for each worker. It has one command on one key: key patterns alone would leave it KEYS, FLUSHALL,
 * channels, and scripts that never end.
 */
export class RedisUsers {
  readonly #db: number;

  constructor(private readonly redis: Redis) {
    this.#db = redis.options.db ?? 0;
  }

  /** Why a user would not confine a worker, or null if it would. */
  async findObstacle(): Promise<string | null> {
    try {
      const users = (await this.redis.acl('LIST')).map((line) => line.split(' '));
      const isOpen = users.some(
        ([, name, ...rules]) => name === 'default' && rules.includes('on') && rules.includes('nopass'),
      );
      return isOpen ? 'Redis lets anyone in without a password. Set requirepass.' : null;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return 'Redis refuses ACL commands.';
    }
  }

  /** An earlier password of the same worker ends. Redis is told only the hash, which is all that its logs can show. */
  async add(owner: QueueOwner, key: string): Promise<Credentials> {
    const [username, password] = [this.#nameOf(owner), randomBytes(32).toString('hex')];
    const rules = ['reset', 'resetchannels', 'on', `#${sha256(password)}`, `~${key}`, '+bzpopmin'];
    await this.redis.acl('SETUSER', username, ...rules, ...(this.#db === 0 ? [] : [`+select|${this.#db}`]));
    return { username, password };
  }

  /** Redis closes their connections too. */
  async remove(owners: QueueOwner[]): Promise<void> {
    for (const owner of owners) await this.redis.acl('DELUSER', this.#nameOf(owner));
  }

  async keepOnly(owners: () => QueueOwner[]): Promise<void> {
    try {
      const all = await this.redis.acl('USERS');
      const kept = new Set(owners().map((owner) => this.#nameOf(owner)));
      const others = all.filter((name) => name.startsWith(this.#prefix) && !kept.has(name));
      if (others.length > 0) await this.redis.acl('DELUSER', ...others);
    } catch (error) {
      // A Redis that has no users for us has none to remove.
      if (!isRefusal(error) || !/^NOPERM|unknown|not (allowed|supported)/i.test((error as Error).message)) throw error;
    }
  }

  /** Users are shared by all databases, and so by the servers that use them. */
  get #prefix(): string {
    return `perfbot.worker.${this.#db}.`;
  }

  /** With the session, so that whoever takes a name ends the access of the one who had it. */
  #nameOf({ name, session }: QueueOwner): string {
    return `${this.#prefix}${name}.${sha256(session).slice(0, 12)}`;
  }
}
