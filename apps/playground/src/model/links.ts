import type { Model } from './model.js';
import type { CommentRecord, RepositoryRecord, ThreadRecord } from './records.js';

const anchorPrefixes = { comment: 'issuecomment-', review: 'pullrequestreview-', review_comment: 'discussion_r' };

export function repositoryApi(model: Model, repository: RepositoryRecord): string {
  return `${model.apiUrl}/repos/${repository.fullName}`;
}

export function repositoryPage(model: Model, repository: RepositoryRecord): string {
  return `${model.url}/${repository.fullName}`;
}

export function threadPath(thread: ThreadRecord): string {
  return `/${thread.repository.fullName}/${thread.pull ? 'pull' : 'issues'}/${thread.number}`;
}

export function threadPage(model: Model, thread: ThreadRecord): string {
  return model.url + threadPath(thread);
}

export function commentAnchor(comment: CommentRecord): string {
  return anchorPrefixes[comment.detail.kind] + comment.id;
}

export function commentPage(model: Model, comment: CommentRecord): string {
  return `${threadPage(model, comment.thread)}#${commentAnchor(comment)}`;
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
