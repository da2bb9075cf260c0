import { commentPage, repositoryApi } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { CommentRecord } from '../model/records.js';
import { associationOf } from '../model/roles.js';
import { accountJson } from './account.js';
import { performedViaJson } from './app.js';
import { type Json, linkFields, nodeId, timestamp } from './fields.js';
import { reactionCountsJson } from './reaction.js';

/** An issue comment, a review comment or a review, each in its own shape. */
export function commentJson(model: Model, comment: CommentRecord): Json {
  const { thread, detail } = comment;
  const root = repositoryApi(model, thread.repository);
  const html = commentPage(model, comment);
  const pullUrl = `${root}/pulls/${thread.number}`;
  const post = {
    id: comment.id,
    node_id: nodeId(detail.kind, comment.id),
    user: accountJson(model, comment.author),
    author_association: associationOf(comment.author, thread.repository),
    html_url: html,
  };

  if (detail.kind === 'review') {
    return {
      ...post,
      body: comment.body || null,
      state: detail.state,
      commit_id: detail.commit,
      submitted_at: timestamp(comment.createdAt),
      pull_request_url: pullUrl,
      _links: linkFields({ html, pull_request: pullUrl }),
    };
  }

  const url = `${root}/${detail.kind === 'comment' ? 'issues' : 'pulls'}/comments/${comment.id}`;
  const text = {
    ...post,
    url,
    body: comment.body,
    reactions: reactionCountsJson(comment, url),
    created_at: timestamp(comment.createdAt),
    updated_at: timestamp(comment.updatedAt),
  };
  if (detail.kind === 'comment') {
    return { ...text, issue_url: `${root}/issues/${thread.number}`, ...performedViaJson(model, comment.author) };
  }

  const position = detail.hunk.split('\n').length - 1;
  return {
    ...text,
    pull_request_review_id: detail.reviewId,
    pull_request_url: pullUrl,
    commit_id: detail.commit,
    original_commit_id: detail.commit,
    path: detail.path,
    diff_hunk: detail.hunk,
    position,
    original_position: position,
    line: detail.line,
    original_line: detail.line,
    side: 'RIGHT',
    start_line: null,
    original_start_line: null,
    start_side: null,
    _links: linkFields({ self: url, html, pull_request: pullUrl }),
  };
}
