import { totalsOf } from '../git/diff.js';
import { repositoryApi, threadPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { Pull, PullRecord } from '../model/records.js';
import { accountJson } from './account.js';
import { type Json, linkFields, nodeId, urlFields } from './fields.js';
import { countComments, mergedAt, threadJson } from './issue.js';
import { repositoryJson } from './repository.js';

export function simplePullJson(model: Model, thread: PullRecord): Json {
  const { pull, repository } = thread;
  const root = repositoryApi(model, repository);
  const self = `${root}/pulls/${thread.number}`;
  const html = threadPage(model, thread);
  const links = {
    issue: `${root}/issues/${thread.number}`,
    comments: `${root}/issues/${thread.number}/comments`,
    review_comments: `${self}/comments`,
    review_comment: `${root}/pulls/comments{/number}`,
    commits: `${self}/commits`,
    statuses: `${root}/statuses/${pull.head.sha}`,
  };
  return {
    id: pull.id,
    node_id: nodeId('PullRequest', pull.id),
    ...threadJson(model, thread),
    url: self,
    ...urlFields('', links),
    ...urlFields(html, { diff: '.diff', patch: '.patch' }),
    _links: linkFields({ self, html, ...links }),
    head: sideJson(model, pull.head),
    base: sideJson(model, { ...pull.base, owner: repository.owner, repository }),
    draft: false,
    auto_merge: null,
    requested_reviewers: [],
    requested_teams: [],
    merged_at: mergedAt(thread),
    merge_commit_sha: pull.merged?.sha ?? null,
  };
}

export function pullJson(model: Model, thread: PullRecord): Json {
  const { merged, comparison } = thread.pull;
  return {
    ...simplePullJson(model, thread),
    merged: merged !== null,
    merged_by: merged && accountJson(model, merged.by),
    mergeable: null,
    mergeable_state: 'unknown',
    maintainer_can_modify: false,
    comments: countComments(thread, 'comment'),
    review_comments: countComments(thread, 'review_comment'),
    commits: comparison.commitIds.length,
    changed_files: comparison.changes.length,
    ...totalsOf(comparison.changes),
  };
}

function sideJson(model: Model, { branch, sha, owner, repository }: Pull['head']): Json {
  return {
    label: `${owner.login}:${branch}`,
    ref: branch,
    sha,
    user: accountJson(model, owner),
    repo: repository && repositoryJson(model, repository),
  };
}
