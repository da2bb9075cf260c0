import { Refusal } from '../refusal.js';
import type { Answer, Call } from './endpoint.js';

interface Page<T> {
  items: T[];
  headers: Record<string, string>;
}

/** The page that `page` and `per_page` ask for. Like GitHub, it ignores nonsense and caps the size. */
export function pageOf<T>(call: Call, all: T[], defaultSize = 30): Page<T> {
  const size = sizeOf(call, defaultSize);
  const page = positive(call.query.page) ?? 1;
  const last = Math.max(1, Math.ceil(all.length / size));
  const links = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };
  return { items: all.slice((page - 1) * size, page * size), headers: linkHeader(call, 'page', links) };
}

/** The page after the item that a cursor names, so that newer items don't shift it. */
export function pageAfter<T extends { id: number | string }>(call: Call, all: T[], parameter: string): Page<T> {
  const cursorOf = (item: T): string => Buffer.from(`v1_${item.id}`).toString('base64url');
  const cursor = call.query[parameter];
  const start = cursor ? all.findIndex((item) => cursorOf(item) === cursor) + 1 : 0;
  if (cursor && start === 0) throw new Refusal(422, `Invalid cursor in ${parameter}`);
  const items = all.slice(start, start + sizeOf(call, 30));
  const last = items.at(-1);
  return { items, headers: linkHeader(call, parameter, last && last !== all.at(-1) ? { next: cursorOf(last) } : {}) };
}

export function listAnswer<T>({ items, headers }: Page<T>, toJson: (item: T) => unknown): Answer {
  return { headers, body: items.map(toJson) };
}

function sizeOf(call: Call, defaultSize: number): number {
  return Math.min(positive(call.query.per_page) ?? defaultSize, Math.max(100, defaultSize));
}

function positive(text: string | undefined): number | undefined {
  return /^[1-9]\d*$/.test(text ?? '') ? Number(text) : undefined;
}

function linkHeader(call: Call, parameter: string, links: Record<string, number | string>): Record<string, string> {
  const entries = Object.entries(links).map(([relation, value]) => {
    const url = new URL(call.url);
    url.searchParams.set(parameter, String(value));
    return `<${url}>; rel="${relation}"`;
  });
  return entries.length > 0 ? { link: entries.join(', ') } : {};
}
