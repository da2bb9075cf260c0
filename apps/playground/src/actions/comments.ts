import { invalidField, Refusal } from '../refusal.js';
import { announceComment } from '../webhooks/announce.js';
import type {
  Account,
  CommentRecord,
  Post,
  PullRecord,
  ReactionContent,
  ReactionRecord,
  Review,
  ThreadRecord,
} from '../world/records.js';
import { canWrite } from '../world/roles.js';
import type { World } from '../world/world.js';
import { checkBody } from './text-limits.js';
import { editBody, newPost, touch } from './threads.js';

export function addComment(world: World, thread: ThreadRecord, author: Account, body: string): CommentRecord {
  checkBody('IssueComment', body);
  return publish(world, draft(world, thread, author, body, { kind: 'comment' }));
}

export function addReview(
  world: World,
  thread: PullRecord,
  author: Account,
  { body, state }: { body: string; state: Review['state'] },
): CommentRecord {
  checkBody('PullRequestReview', body, { mayBeBlank: state === 'approved' });
  return publish(world, draft(world, thread, author, body, { kind: 'review', state, commit: thread.pull.head.sha }));
}

/** Default: line 1 of the first changed file. It keeps the time of its draft. */
export type LineCommentOptions = { body: string; path?: string; line?: number; draftedAt?: Date };

export function addLineComment(
  world: World,
  thread: PullRecord,
  author: Account,
  { body, path, line = 1, draftedAt }: LineCommentOptions,
): CommentRecord {
  checkBody('PullRequestReviewComment', body);
  const change = thread.pull.comparison.changes.find((candidate) => path === undefined || candidate.path === path);
  if (!change) throw invalidField('PullRequestReviewComment', 'path', 'the path is not part of the diff');
  const commit = thread.pull.head.sha;
  // GitHub wraps a lone review comment in a review with no text, and announces both.
  const review = draft(world, thread, author, '', { kind: 'review', state: 'commented', commit });
  const place = { commit, path: change.path, line, hunk: change.patch };
  const comment = draft(world, thread, author, body, { kind: 'review_comment', reviewId: review.id, ...place });
  comment.createdAt = draftedAt ?? comment.createdAt;
  // As in GitHub's own example, though nobody has edited it.
  comment.updatedAt = new Date(comment.createdAt.getTime() + 1000);
  thread.wrappingReviews.push(review);
  announceComment(world, review, author, 'submitted');
  return publish(world, comment);
}

export function editComment(world: World, comment: CommentRecord, editor: Account, body: string): void {
  checkBody('IssueComment', body);
  const from = comment.body;
  if (body === from) return;
  editBody(comment, editor, body);
  comment.updatedAt = new Date();
  touch(world, comment.thread);
  announceComment(world, comment, editor, 'edited', { changes: { body: { from } } });
}

export function deleteComment(world: World, comment: CommentRecord, actor: Account): void {
  if (comment.detail.kind === 'review') throw new Refusal(422, "A submitted review can't be deleted");
  const { thread } = comment;
  thread.comments = thread.comments.filter((other) => other !== comment);
  touch(world, thread);
  announceComment(world, comment, actor, 'deleted');
}

export function react(
  world: World,
  thread: ThreadRecord,
  post: Post,
  user: Account,
  content: ReactionContent,
): { reaction: ReactionRecord; isNew: boolean } {
  requireUnlocked(thread, user, 'reaction');
  const earlier = post.reactions.find((reaction) => reaction.user === user && reaction.content === content);
  if (earlier) return { reaction: earlier, isNew: false };
  const reaction = { id: world.nextId(), user, content, createdAt: new Date() };
  post.reactions.push(reaction);
  touch(world, thread);
  return { reaction, isNew: true };
}

function requireUnlocked(thread: ThreadRecord, account: Account, noun: string): void {
  if (thread.locked && !canWrite(account, thread.repository)) {
    throw new Refusal(403, `Unable to create ${noun} because issue is locked.`);
  }
}

function draft(
  world: World,
  thread: ThreadRecord,
  author: Account,
  body: string,
  detail: CommentRecord['detail'],
): CommentRecord {
  requireUnlocked(thread, author, 'comment');
  return { ...newPost(world, author, body), thread, detail };
}

function publish(world: World, comment: CommentRecord): CommentRecord {
  comment.thread.comments.push(comment);
  touch(world, comment.thread);
  announceComment(world, comment, comment.author, comment.detail.kind === 'review' ? 'submitted' : 'created');
  return comment;
}
