import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import { fetchInTime } from '../common/fetch-in-time.js';
import { StatusError } from '../common/status-error.js';

export type Fields = Record<string, unknown>;

/** The most that Gitea gives by default. An operator may have set less. */
export const PAGE_SIZE = 50;
const MAX_REDIRECTS = 3;
const RATE_LIMIT_SECONDS = 60;

export interface Answer {
  data: unknown;
  headers: Headers;
}

/** Gitea writes null for an empty list, and for an item that it can't load, such as a reference from a deleted comment. */
export const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  item
    .nullable()
    .array()
    .nullable()
    .transform((items) => items?.filter((one) => one !== null) ?? []);

const searchSchema = z.object({ data: z.unknown() });
const refusalSchema = z.object({ message: z.string().optional(), error_description: z.string().optional() });

/**
 * Requests with one token, or with none. A route is a method and a path below the API's root. Fields fill its
 * `{placeholders}`, and the rest are the query or the body.
 */
export class Connection {
  constructor(
    readonly site: { url: string; name: string },
    readonly signal: AbortSignal,
    private readonly token?: string,
    private readonly root = `${site.url}/api/v1`,
  ) {
    setMaxListeners(0, signal);
  }

  async request<Value>(route: string, fields: Fields, schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse((await this.send(route, fields)).data);
  }

  /** Every item of a list. Some lists ignore the page, and some drop items from it, so only the count tells the end. */
  async *list<Item>(route: string, fields: Fields, item: z.ZodType<Item>): AsyncGenerator<Item> {
    for (let [page, seen] = [1, 0]; ; page++) {
      const { data, headers } = await this.send(route, { limit: PAGE_SIZE, page, ...fields });
      const items = listOf(item).parse(searchSchema.safeParse(data).data?.data ?? data);
      yield* items;
      seen += items.length;
      if (items.length === 0 || seen >= this.totalOf(headers)) return;
    }
  }

  /** How many items a list has, on all its pages. */
  totalOf(headers: Headers): number {
    const count = headers.get('x-total-count');
    if (count === null) throw this.error('A list came without X-Total-Count. A proxy must pass it on.', 502);
    return Number(count);
  }

  async send(route: string, fields: Fields = {}): Promise<Answer> {
    const { name } = this.site;
    const response = await this.#fetch(route, fields);
    const { status, headers } = response;
    const data = await response
      .text()
      .then((text): unknown => JSON.parse(text || 'null'))
      .catch(() => undefined);
    if (response.ok && data !== undefined) return { data, headers };
    if (response.ok) throw this.error(`${this.site.url} doesn't answer ${route} as ${name}'s API does.`, 502);

    const refusal = refusalSchema.safeParse(data).data;
    const reason = (refusal?.message ?? refusal?.error_description ?? '').slice(0, 500);
    const retryAt = Date.now() + 1000 * (Number(headers.get('retry-after')) || RATE_LIMIT_SECONDS);
    const message = `${name} answered ${status} to ${route}${reason && `: ${reason}`}`;
    throw new StatusError(name, message, status, status === 429 ? retryAt : null);
  }

  error(message: string, status: number): StatusError {
    return new StatusError(this.site.name, message, status);
  }

  async #fetch(route: string, fields: Fields): Promise<Response> {
    const [method, template = ''] = route.split(' ');
    const rest = Object.entries(fields).filter(([key, value]) => value !== undefined && !template.includes(`{${key}}`));
    const path = template.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(String(fields[key])));
    // A name such as `..` would lead to another route.
    if (/\/\.{0,2}(\/|$)/.test(path)) throw this.error(`${route} was asked for with no proper name.`, 404);
    const hasBody = method !== 'GET' && method !== 'DELETE';
    const headers = {
      accept: 'application/json',
      'user-agent': 'perfbot',
      ...(hasBody && { 'content-type': 'application/json' }),
      ...(this.token && { authorization: `token ${this.token}` }),
    };
    const body = hasBody ? JSON.stringify(Object.fromEntries(rest)) : undefined;
    let url = new URL(this.root + path);
    if (!hasBody) for (const [key, value] of rest) url.searchParams.set(key, String(value));

    // A renamed repository redirects, and `fetch` would turn a POST into a GET.
    for (let redirects = 0; ; redirects++) {
      const response = await fetchInTime(url.href, { method, headers, body, redirect: 'manual' }, this.signal).catch(
        (error: Error) => {
          throw this.error(`${this.site.name} did not answer ${route}: ${error.message}`, 0);
        },
      );
      const location = [301, 307, 308].includes(response.status) && response.headers.get('location');
      const next = location && URL.canParse(location, url.href) ? new URL(location, url) : null;
      if (!next?.href.startsWith(`${this.root}/`) || redirects === MAX_REDIRECTS) return response;
      url = next;
    }
  }
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}
