// Finds the texts that no webhook has brought. Whoever may write issues can edit anyone's, and the API has no earlier
// versions, so one counts only if it has not been touched since it was posted.
import { z } from 'zod';
import { idSchema, toTimestamp } from '../common/schemas.js';
import type { PolledDelivery } from '../forge.js';
import type { Repository } from '../model.js';
import { all, listOf } from './connection.js';
import { commentKey, type Thread } from './events.js';
import type { RepositoryClient } from './repository-client.js';
import { type Text, textSchema, timeOf } from './schemas.js';
import { readTimeline, type TimelineEntry } from './timeline.js';

const reviewSchema = idSchema.extend({ state: z.string(), comments_count: z.number() });

export interface Post {
  text: Text;
  /** A comment in a review is written as a draft, and posted with the review. */
  postedAt: number;
}

export function deliveryOf(repository: Repository, guid: string, event: string, fields: object): PolledDelivery {
  return { guid, event, payload: JSON.stringify({ ...fields, repository }) };
}

export const isIntact = ({ text, postedAt }: Post): boolean => timeOf(text.updated_at) <= postedAt;

export function commentDelivery(repository: Repository, issue: Thread, post: Post): PolledDelivery {
  const comment = isIntact(post) ? post.text : { ...post.text, body: null };
  return deliveryOf(repository, commentKey(comment), 'issue_comment', { action: 'created', issue, comment });
}

/** A thread's comments, its reviews' own texts and their comments on lines, oldest first. */
export async function readPosts(client: RepositoryClient, thread: Thread, since: number): Promise<Post[]> {
  // The timeline has these too, but doesn't say which were migrated.
  const fields = { number: thread.number, since: toTimestamp(since) };
  const comments = await all(client.list('GET /issues/{number}/comments', fields, textSchema));
  // A reply joins the review that it answers, however old that is.
  const ofReviews = thread.pull_request ? await readReviews(client, thread, () => true) : [];
  return inOrder([...comments.map(asPosted), ...ofReviews].filter(({ postedAt }) => postedAt >= since));
}

/** The texts of the wanted reviews that are no longer drafts, oldest first. */
export async function readReviews(
  client: RepositoryClient,
  thread: Thread,
  isWanted: (review: TimelineEntry) => boolean,
): Promise<Post[]> {
  const { number } = thread;
  const timeline = await readTimeline(client, number);
  // One that was begun through the API has an entry for its draft too.
  const entries = new Map(timeline.filter(({ type }) => type === 'review').map((entry) => [entry.review_id, entry]));
  const reviews = entries.size > 0 ? client.list('GET /pulls/{number}/reviews', { number }, reviewSchema) : [];
  const posts: Post[] = [];
  for await (const { id, state, comments_count } of reviews) {
    const entry = entries.get(id);
    if (entry && state !== 'PENDING' && isWanted(entry))
      posts.push(asPosted(entry), ...(comments_count > 0 ? await readLineComments(client, thread, entry) : []));
  }
  return inOrder(posts);
}

/** A review's own `submitted_at` is when its first draft was made. Its entry in the timeline has the true time. */
async function readLineComments(client: RepositoryClient, { number }: Thread, review: TimelineEntry): Promise<Post[]> {
  const fields = { number, id: review.review_id };
  const texts = await client.request('GET /pulls/{number}/reviews/{id}/comments', fields, listOf(textSchema));
  return texts.map((text) => ({ text, postedAt: Math.max(timeOf(text.created_at), timeOf(review.created_at)) }));
}

const asPosted = (text: Text): Post => ({ text, postedAt: timeOf(text.created_at) });

const inOrder = (posts: Post[]): Post[] => posts.sort((a, b) => a.postedAt - b.postedAt || a.text.id - b.text.id);
