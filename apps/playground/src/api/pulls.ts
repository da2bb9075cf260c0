import { commentJson } from '../json/comment.js';
import { changeJson } from '../json/commit.js';
import { pullJson, simplePullJson } from '../json/pull.js';
import { isPull, type PullRecord } from '../model/records.js';
import { found } from '../refusal.js';
import { readableRepository } from './access.js';
import { commitsJson, mostCommitsUnpaged } from './commits.js';
import type { Call, Endpoints } from './endpoint.js';
import { listAnswer, pageOf } from './paging.js';
import { selectThreads, updatedSince } from './thread-list.js';

const mostFiles = 3000;

export const pullEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/pulls': (call) => {
    const { base, head } = call.query;
    const pulls = readableRepository(call, 'pull_requests')
      .threads.filter(isPull)
      .filter(({ pull }) => !base || pull.base.branch === base)
      // GitHub ignores a `head` that doesn't name its owner.
      .filter(({ pull }) => !head?.includes(':') || `${pull.head.owner.login}:${pull.head.branch}` === head);
    return listAnswer(pageOf(call, selectThreads(call, pulls)), (thread) => simplePullJson(call.model, thread));
  },

  'GET /repos/:owner/:repo/pulls/:number': (call) => ({ body: pullJson(call.model, pullInPath(call, 'contents')) }),

  'GET /repos/:owner/:repo/pulls/:number/commits': async (call) => {
    const { pull, repository } = pullInPath(call);
    const { items, headers } = pageOf(call, pull.comparison.commitIds.slice(0, mostCommitsUnpaged));
    return { headers, body: await commitsJson(call.model, repository, items) };
  },

  'GET /repos/:owner/:repo/pulls/:number/comments': (call) => {
    const comments = pullInPath(call).comments.filter(({ detail }) => detail.kind === 'review_comment');
    return listAnswer(pageOf(call, updatedSince(call, comments)), (comment) => commentJson(call.model, comment));
  },

  'GET /repos/:owner/:repo/pulls/:number/reviews': (call) => {
    const { comments, wrappingReviews } = pullInPath(call);
    const reviews = [...comments, ...wrappingReviews]
      .filter(({ detail }) => detail.kind === 'review')
      .sort((a, b) => a.id - b.id);
    // A webhook has the state in lower case, and this has it in capitals.
    return listAnswer(pageOf(call, reviews), (review) => {
      const json = commentJson(call.model, review);
      return { ...json, body: review.body, state: String(json.state).toUpperCase() };
    });
  },

  'GET /repos/:owner/:repo/pulls/:number/files': (call) => {
    const { pull, repository } = pullInPath(call);
    const page = pageOf(call, pull.comparison.changes.slice(0, mostFiles));
    return listAnswer(page, (change) => changeJson(call.model, repository, pull.head.sha, change));
  },
};

function pullInPath(call: Call, ...otherPermissions: string[]): PullRecord {
  const repository = readableRepository(call, 'pull_requests', ...otherPermissions);
  const thread = call.model.thread(repository, call.param('number'));
  return found(isPull(thread) ? thread : null);
}
