import type { Model } from '../model/model.js';
import type {
  Account,
  CommentRecord,
  Post,
  PullRecord,
  ReactionContent,
  ReactionRecord,
  Review,
  ThreadRecord,
} from '../model/records.js';
import { canWrite } from '../model/roles.js';
import { invalidField, Refusal } from '../refusal.js';
import { sendCommentEvent } from '../webhooks/events.js';
import { checkBody } from './text-limits.js';
import { editBody, newPost, touch } from './threads.js';

export function addComment(model: Model, thread: ThreadRecord, author: Account, body: string): CommentRecord {
  checkBody('IssueComment', body);
  return publish(model, draft(model, thread, author, body, { kind: 'comment' }));
}

export function addReview(
  model: Model,
  thread: PullRecord,
  author: Account,
  { body, state }: { body: string; state: Review['state'] },
): CommentRecord {
  checkBody('PullRequestReview', body, { mayBeBlank: state === 'approved' });
  return publish(model, draft(model, thread, author, body, { kind: 'review', state, commit: thread.pull.head.sha }));
}

/** Default: line 1 of the first changed file. It keeps the time of its draft. */
export type LineCommentOptions = { body: string; path?: string; line?: number; draftedAt?: Date };

export function addLineComment(
  model: Model,
  thread: PullRecord,
  author: Account,
  { body, path, line = 1, draftedAt }: LineCommentOptions,
): CommentRecord {
  checkBody('PullRequestReviewComment', body);
  const change = thread.pull.comparison.changes.find((candidate) => path === undefined || candidate.path === path);
  if (!change) throw invalidField('PullRequestReviewComment', 'path', 'the path is not part of the diff');
  const commit = thread.pull.head.sha;
  // GitHub wraps a lone review comment in a review with no text, and announces both.
  const review = draft(model, thread, author, '', { kind: 'review', state: 'commented', commit });
  const place = { commit, path: change.path, line, hunk: change.patch };
  const comment = draft(model, thread, author, body, { kind: 'review_comment', reviewId: review.id, ...place });
  comment.createdAt = draftedAt ?? comment.createdAt;
  // As in GitHub's own example, though nobody has edited it.
  comment.updatedAt = new Date(comment.createdAt.getTime() + 1000);
  thread.wrappingReviews.push(review);
  sendCommentEvent(model, review, author, 'submitted');
  return publish(model, comment);
}

export function editComment(model: Model, comment: CommentRecord, editor: Account, body: string): void {
  checkBody('IssueComment', body);
  const from = comment.body;
  if (body === from) return;
  editBody(comment, editor, body);
  comment.updatedAt = new Date();
  touch(model, comment.thread);
  sendCommentEvent(model, comment, editor, 'edited', { changes: { body: { from } } });
}

export function deleteComment(model: Model, comment: CommentRecord, actor: Account): void {
  if (comment.detail.kind === 'review') throw new Refusal(422, "A submitted review can't be deleted");
  const { thread } = comment;
  thread.comments = thread.comments.filter((other) => other !== comment);
  touch(model, thread);
  sendCommentEvent(model, comment, actor, 'deleted');
}

export function react(
  model: Model,
  thread: ThreadRecord,
  post: Post,
  user: Account,
  content: ReactionContent,
): { reaction: ReactionRecord; isNew: boolean } {
  requireUnlocked(thread, user, 'reaction');
  const earlier = post.reactions.find((reaction) => reaction.user === user && reaction.content === content);
  if (earlier) return { reaction: earlier, isNew: false };
  const reaction = { id: model.nextId(), user, content, createdAt: new Date() };
  post.reactions.push(reaction);
  touch(model, thread);
  return { reaction, isNew: true };
}

function requireUnlocked(thread: ThreadRecord, account: Account, noun: string): void {
  if (thread.locked && !canWrite(account, thread.repository)) {
    throw new Refusal(403, `Unable to create ${noun} because issue is locked.`);
  }
}

function draft(
  model: Model,
  thread: ThreadRecord,
  author: Account,
  body: string,
  detail: CommentRecord['detail'],
): CommentRecord {
  requireUnlocked(thread, author, 'comment');
  return { ...newPost(model, author, body), thread, detail };
}

function publish(model: Model, comment: CommentRecord): CommentRecord {
  comment.thread.comments.push(comment);
  touch(model, comment.thread);
  sendCommentEvent(model, comment, comment.author, comment.detail.kind === 'review' ? 'submitted' : 'created');
  return comment;
}
