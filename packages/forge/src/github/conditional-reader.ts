import type { z } from 'zod';
import { type Connection, type Fields, nextPage } from './connection.js';

export interface Page<Value> {
  value: Value;
  next: Fields | null;
  /** By GitHub's clock, when it was last known to be current. */
  readAt: number;
}

/**
 * For what is read again and again. It keeps each answer with its ETag, and a request that finds it unchanged doesn't
 * count against the rate limit. An ETag holds for one token, so each answer is paid for again when that is renewed.
 */
export class ConditionalReader {
  readonly #kept = new Map<string, { etag: string; page: Page<unknown>; isUsed: boolean }>();

  constructor(private readonly connection: Connection) {}

  /** One route and its parameters must always come with the same schema. */
  async get<Value>(route: string, parameters: Fields, schema: z.ZodType<Value>): Promise<Page<Value>> {
    const key = JSON.stringify([route, parameters]);
    const kept = this.#kept.get(key);
    const headers = kept ? { 'if-none-match': kept.etag } : {};
    const answer = await this.connection.send(route, { ...parameters, headers });
    const readAt = Date.parse(String(answer.headers.date)) || Date.now();
    if (kept && answer.status === 304) {
      kept.isUsed = true;
      return { ...(kept.page as Page<Value>), readAt };
    }
    const page = { value: schema.parse(answer.data), next: nextPage(answer), readAt };
    if (answer.headers.etag) this.#kept.set(key, { etag: String(answer.headers.etag), page, isUsed: true });
    return page;
  }

  /** Drops the answers that nobody has asked for since the last call. */
  forgetUnused(): void {
    for (const [key, kept] of this.#kept) {
      if (!kept.isUsed) this.#kept.delete(key);
      kept.isUsed = false;
    }
  }
}
