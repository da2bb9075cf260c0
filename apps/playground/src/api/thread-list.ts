import { z } from 'zod';
import type { ThreadRecord } from '../model/records.js';
import { type Call, decode } from './endpoint.js';

const listQuery = z.object({
  state: z.enum(['open', 'closed', 'all']).default('open'),
  sort: z.enum(['created', 'updated']).default('created'),
  direction: z.enum(['asc', 'desc']).default('desc'),
});

/** Applies `state`, `sort` and `direction`, which the lists of issues and of pull requests both take. */
export function selectThreads<T extends ThreadRecord>(call: Call, threads: T[]): T[] {
  const { state, sort, direction } = decode(listQuery, call.query);
  const key = (thread: T): number => (sort === 'updated' ? thread.updatedAt.getTime() : thread.number);
  const selected = threads
    .filter((thread) => state === 'all' || (state === 'closed') === (thread.closedAt !== null))
    .sort((a, b) => key(a) - key(b));
  return direction === 'desc' ? selected.reverse() : selected;
}

const sinceQuery = z.object({ since: z.iso.datetime({ offset: true }).optional() });

export function updatedSince<T extends { updatedAt: Date }>(call: Call, posts: T[]): T[] {
  const { since } = decode(sinceQuery, call.query);
  return posts.filter((post) => !since || post.updatedAt >= new Date(since));
}
