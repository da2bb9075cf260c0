import { z } from 'zod';
import { closeThread, editThread, openIssue, reopenIssue } from '../actions/threads.js';
import { accountJson } from '../json/account.js';
import { commentJson } from '../json/comment.js';
import { gitCommitJson } from '../json/commit.js';
import type { Json } from '../json/fields.js';
import { eventJson, issueJson, labelsJson } from '../json/issue.js';
import type { Model } from '../model/model.js';
import type { ThreadRecord } from '../model/records.js';
import { actorOf, readableRepository, requirePermission, threadInPath, visibleRepository } from './access.js';
import { decode, type Endpoints } from './endpoint.js';
import { listAnswer, pageOf } from './paging.js';
import { selectThreads, updatedSince } from './thread-list.js';

const title = z.union([z.string(), z.int().transform(String)]);
const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);
const newIssue = z.object({ title, body: z.string().default(''), labels: z.array(label).default([]) });
const issueUpdate = z.object({
  title: title.optional(),
  body: z.union([z.string(), z.null().transform(() => '')]).optional(),
  state: z.enum(['open', 'closed']).optional(),
});

export const issueEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/issues': (call) => {
    const { model, query } = call;
    const labels = query.labels?.split(',').filter(Boolean) ?? [];
    const threads = updatedSince(call, readableRepository(call, 'issues').threads)
      .filter((thread) => !query.creator || thread.author === model.account(query.creator))
      .filter((thread) => labels.every((wanted) => thread.labels.some(({ name }) => name === wanted)));
    return listAnswer(pageOf(call, selectThreads(call, threads)), (thread) => issueJson(model, thread));
  },

  'POST /repos/:owner/:repo/issues': (call) => {
    const { model } = call;
    const repository = visibleRepository(call);
    requirePermission(call, repository, 'write', 'issues');
    const thread = openIssue(model, repository, actorOf(call), decode(newIssue, call.body));
    return { status: 201, body: issueJson(model, thread) };
  },

  'GET /repos/:owner/:repo/issues/:number': (call) => ({ body: issueJson(call.model, threadInPath(call, 'read')) }),

  'PATCH /repos/:owner/:repo/issues/:number': (call) => {
    const { model } = call;
    const thread = threadInPath(call, 'write');
    const { state, ...edit } = decode(issueUpdate, call.body);
    editThread(model, thread, actorOf(call), edit);
    if (state === 'closed') closeThread(model, thread, actorOf(call));
    if (state === 'open') reopenIssue(model, thread, actorOf(call));
    return { body: issueJson(model, thread) };
  },

  'POST /repos/:owner/:repo/issues/:number/labels': (call) => {
    const { model } = call;
    const thread = threadInPath(call, 'write');
    for (const name of decode(z.object({ labels: z.array(label) }), call.body).labels) {
      if (!thread.labels.some((one) => one.name === name)) thread.labels.push({ id: model.nextId(), name });
    }
    return { body: labelsJson(model, thread) };
  },

  'GET /repos/:owner/:repo/issues/:number/events': (call) => {
    const thread = threadInPath(call, 'read');
    return listAnswer(pageOf(call, thread.events), (event) => eventJson(call.model, thread, event));
  },

  'GET /repos/:owner/:repo/issues/:number/timeline': async (call) =>
    listAnswer(pageOf(call, await timelineJson(call.model, threadInPath(call, 'read'))), (item) => item),
};

async function timelineJson(model: Model, thread: ThreadRecord): Promise<Json[]> {
  const { repository } = thread;
  const commits = await repository.git.commits(thread.pull?.comparison.commitIds ?? []);
  const entries = [
    // As on GitHub, a commit takes its place by the date inside it, which says nothing of when it was pushed.
    ...commits.map((commit) => ({
      at: commit.committer.date,
      id: 0,
      json: { event: 'committed', ...gitCommitJson(model, repository, commit) },
    })),
    ...thread.events.map((event) => ({ at: event.createdAt, id: event.id, json: eventJson(model, thread, event) })),
    ...thread.comments
      .filter(({ detail }) => detail.kind !== 'review_comment')
      .map((comment) => ({
        at: comment.createdAt,
        id: comment.id,
        json: {
          ...commentJson(model, comment),
          ...(comment.detail.kind === 'review'
            ? { event: 'reviewed' }
            : { event: 'commented', actor: accountJson(model, comment.author) }),
        },
      })),
  ];
  return entries.sort((a, b) => a.at.getTime() - b.at.getTime() || a.id - b.id).map(({ json }) => json);
}
