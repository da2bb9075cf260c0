import { z } from 'zod';
import { listOf } from './connection.js';
import type { RepositoryClient } from './repository-client.js';
import { textSchema } from './schemas.js';

const entrySchema = textSchema.extend({ type: z.string(), review_id: z.number() });
export type TimelineEntry = z.infer<typeof entrySchema>;

/**
 * All that has happened in a thread, oldest first, but for comments on lines. Gitea drops those after it has cut a page,
 * so that an empty page may have more after it. Asked for no page, it gives all.
 */
export async function readTimeline(client: RepositoryClient, number: number): Promise<TimelineEntry[]> {
  const entries = new Map<number, TimelineEntry>();
  // It is asked again until nothing is new, in case this server has cut the list after all.
  for (let [known, since] = [-1, undefined as string | undefined]; entries.size > known; ) {
    known = entries.size;
    for (const entry of await client.request('GET /issues/{number}/timeline', { number, since }, listOf(entrySchema))) {
      entries.set(entry.id, entry);
      since = entry.created_at;
    }
  }
  return [...entries.values()];
}
