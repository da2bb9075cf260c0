import type { Model } from '../model/model.js';
import type { Account, Post, Pull, RepositoryRecord, ThreadEvent, ThreadRecord } from '../model/records.js';
import { invalidField, Refusal } from '../refusal.js';
import { sendThreadEvent } from '../webhooks/events.js';
import { checkBody, checkTitle } from './text-limits.js';

interface NewThread<P> {
  title: string;
  body: string;
  labels?: string[];
  pull: P;
}

export function newPost(model: Model, author: Account, body: string): Post {
  const now = new Date();
  return { id: model.nextId(), author, body, reactions: [], edits: [], createdAt: now, updatedAt: now };
}

export function editBody(post: Post, editor: Account, body: string): void {
  if (body === post.body) return;
  if (post.edits.length === 0)
    post.edits.push({ editor: post.author, body: post.body, at: post.createdAt, deletedAt: null });
  post.edits.push({ editor, body, at: new Date(), deletedAt: null });
  post.body = body;
}

/** Gives the thread its number. The caller announces it. */
export function addThread<P extends Pull | null>(
  model: Model,
  repository: RepositoryRecord,
  author: Account,
  { title, body, labels = [], pull }: NewThread<P>,
): ThreadRecord & { pull: P } {
  checkTitle(title);
  checkBody('Issue', body, { mayBeBlank: true });
  const thread = {
    ...newPost(model, author, body),
    repository,
    number: repository.threads.length + 1,
    title,
    labels: labels.map((name) => ({ id: model.nextId(), name })),
    locked: false,
    closedAt: null,
    comments: [],
    wrappingReviews: [],
    events: [],
    pull,
    revision: 0,
  };
  repository.threads.push(thread);
  model.watchers.changed();
  return thread;
}

export function openIssue(
  model: Model,
  repository: RepositoryRecord,
  author: Account,
  issue: Omit<NewThread<null>, 'pull'>,
): ThreadRecord {
  if (!repository.hasIssues) throw new Refusal(410, 'Issues has been disabled in this repository.');
  const thread = addThread(model, repository, author, { ...issue, pull: null });
  sendThreadEvent(model, thread, author, 'opened');
  return thread;
}

export function touch(model: Model, thread: ThreadRecord): void {
  thread.updatedAt = new Date();
  thread.revision += 1;
  model.watchers.changed();
}

export function addEvent(
  model: Model,
  thread: ThreadRecord,
  actor: Account,
  type: ThreadEvent['type'],
  commit: string | null = null,
): void {
  thread.events.push({ id: model.nextId(), type, actor, commit, createdAt: new Date() });
  touch(model, thread);
}

export function editThread(
  model: Model,
  thread: ThreadRecord,
  actor: Account,
  edit: { title?: string; body?: string },
): void {
  const { title = thread.title, body = thread.body } = edit;
  checkTitle(title);
  checkBody('Issue', body, { mayBeBlank: true });
  const changes = {
    ...(title !== thread.title && { title: { from: thread.title } }),
    ...(body !== thread.body && { body: { from: thread.body } }),
  };
  if (Object.keys(changes).length === 0) return;
  thread.title = title;
  editBody(thread, actor, body);
  touch(model, thread);
  sendThreadEvent(model, thread, actor, 'edited', { changes });
}

export function closeThread(model: Model, thread: ThreadRecord, actor: Account): void {
  if (thread.closedAt) return;
  thread.closedAt = new Date();
  addEvent(model, thread, actor, 'closed');
  sendThreadEvent(model, thread, actor, 'closed');
}

export function reopenIssue(model: Model, thread: ThreadRecord, actor: Account): void {
  if (!thread.closedAt) return;
  if (thread.pull) throw invalidField('PullRequest', 'state', "the playground's API does not reopen pull requests");
  thread.closedAt = null;
  addEvent(model, thread, actor, 'reopened');
  sendThreadEvent(model, thread, actor, 'reopened');
}

export function lockThread(model: Model, thread: ThreadRecord, actor: Account): void {
  if (thread.locked) return;
  thread.locked = true;
  addEvent(model, thread, actor, 'locked');
  sendThreadEvent(model, thread, actor, 'locked');
}
