import { repositoryApi, threadPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { ThreadEvent, ThreadRecord } from '../model/records.js';
import { associationOf } from '../model/roles.js';
import { accountJson } from './account.js';
import { performedViaJson } from './app.js';
import { type Json, nodeId, timestamp, urlFields } from './fields.js';
import { reactionCountsJson } from './reaction.js';

/** The fields that a thread has both as an issue and as a pull request. */
export function threadJson(model: Model, thread: ThreadRecord): Json {
  return {
    number: thread.number,
    title: thread.title,
    body: thread.body || null,
    user: accountJson(model, thread.author),
    author_association: associationOf(thread.author, thread.repository),
    state: thread.closedAt ? 'closed' : 'open',
    locked: thread.locked,
    active_lock_reason: null,
    labels: labelsJson(model, thread),
    assignee: null,
    assignees: [],
    milestone: null,
    html_url: threadPage(model, thread),
    created_at: timestamp(thread.createdAt),
    updated_at: timestamp(thread.updatedAt),
    closed_at: thread.closedAt && timestamp(thread.closedAt),
  };
}

export function countComments(thread: ThreadRecord, kind: 'comment' | 'review_comment'): number {
  return thread.comments.filter((comment) => comment.detail.kind === kind).length;
}

export function mergedAt(thread: ThreadRecord): string | null {
  return thread.pull?.merged && thread.closedAt ? timestamp(thread.closedAt) : null;
}

export function issueJson(model: Model, thread: ThreadRecord): Json {
  const root = repositoryApi(model, thread.repository);
  const url = `${root}/issues/${thread.number}`;
  return {
    id: thread.id,
    node_id: nodeId('Issue', thread.id),
    ...threadJson(model, thread),
    url,
    repository_url: root,
    ...urlFields(url, { labels: '/labels{/name}', comments: '/comments', events: '/events', timeline: '/timeline' }),
    comments: countComments(thread, 'comment'),
    reactions: reactionCountsJson(thread, url),
    ...performedViaJson(model, thread.author),
    // No commit is named here: whoever wants the head has to ask, and may get a newer one.
    ...(thread.pull && {
      draft: false,
      pull_request: {
        url: `${root}/pulls/${thread.number}`,
        ...urlFields(threadPage(model, thread), { html: '', diff: '.diff', patch: '.patch' }),
        merged_at: mergedAt(thread),
      },
    }),
  };
}

export function eventJson(model: Model, thread: ThreadRecord, event: ThreadEvent): Json {
  const root = repositoryApi(model, thread.repository);
  return {
    id: event.id,
    node_id: nodeId('Event', event.id),
    url: `${root}/issues/events/${event.id}`,
    event: event.type,
    actor: accountJson(model, event.actor),
    commit_id: event.commit,
    commit_url: event.commit && `${root}/commits/${event.commit}`,
    created_at: timestamp(event.createdAt),
    ...performedViaJson(model, event.actor),
    ...(event.type === 'locked' && { lock_reason: null }),
  };
}

export function labelsJson(model: Model, thread: ThreadRecord): Json[] {
  return thread.labels.map(({ id, name }) => ({
    id,
    node_id: nodeId('Label', id),
    url: `${repositoryApi(model, thread.repository)}/labels/${encodeURIComponent(name)}`,
    name,
    color: 'ededed',
    default: false,
    description: '',
    archived_at: null,
    archived_by: null,
  }));
}
