import { repositoryApi, threadPage } from '../world/links.js';
import type { ThreadEvent, ThreadRecord } from '../world/records.js';
import { associationOf } from '../world/roles.js';
import type { World } from '../world/world.js';
import { accountJson } from './account.js';
import { performedViaJson } from './app.js';
import { type Json, nodeId, timestamp, urlFields } from './fields.js';
import { reactionCountsJson } from './reaction.js';

/** The fields that a thread has both as an issue and as a pull request. */
export function threadJson(world: World, thread: ThreadRecord): Json {
  return {
    number: thread.number,
    title: thread.title,
    body: thread.body || null,
    user: accountJson(world, thread.author),
    author_association: associationOf(thread.author, thread.repository),
    state: thread.closedAt ? 'closed' : 'open',
    locked: thread.locked,
    active_lock_reason: null,
    labels: labelsJson(world, thread),
    assignee: null,
    assignees: [],
    milestone: null,
    html_url: threadPage(world, thread),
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

export function issueJson(world: World, thread: ThreadRecord): Json {
  const root = repositoryApi(world, thread.repository);
  const url = `${root}/issues/${thread.number}`;
  return {
    id: thread.id,
    node_id: nodeId('Issue', thread.id),
    ...threadJson(world, thread),
    url,
    repository_url: root,
    ...urlFields(url, { labels: '/labels{/name}', comments: '/comments', events: '/events', timeline: '/timeline' }),
    comments: countComments(thread, 'comment'),
    reactions: reactionCountsJson(thread, url),
    ...performedViaJson(world, thread.author),
    // No commit is named here: whoever wants the head has to ask, and may get a newer one.
    ...(thread.pull && {
      draft: false,
      pull_request: {
        url: `${root}/pulls/${thread.number}`,
        ...urlFields(threadPage(world, thread), { html: '', diff: '.diff', patch: '.patch' }),
        merged_at: mergedAt(thread),
      },
    }),
  };
}

export function eventJson(world: World, thread: ThreadRecord, event: ThreadEvent): Json {
  const root = repositoryApi(world, thread.repository);
  return {
    id: event.id,
    node_id: nodeId('Event', event.id),
    url: `${root}/issues/events/${event.id}`,
    event: event.type,
    actor: accountJson(world, event.actor),
    commit_id: event.commit,
    commit_url: event.commit && `${root}/commits/${event.commit}`,
    created_at: timestamp(event.createdAt),
    ...performedViaJson(world, event.actor),
    ...(event.type === 'locked' && { lock_reason: null }),
  };
}

export function labelsJson(world: World, thread: ThreadRecord): Json[] {
  return thread.labels.map(({ id, name }) => ({
    id,
    node_id: nodeId('Label', id),
    url: `${repositoryApi(world, thread.repository)}/labels/${encodeURIComponent(name)}`,
    name,
    color: 'ededed',
    default: false,
    description: '',
    archived_at: null,
    archived_by: null,
  }));
}
