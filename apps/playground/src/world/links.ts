import type { CommentRecord, RepositoryRecord, ThreadRecord } from './records.js';
import type { World } from './world.js';

const anchorPrefixes = { comment: 'issuecomment-', review: 'pullrequestreview-', review_comment: 'discussion_r' };

export function repositoryApi(world: World, repository: RepositoryRecord): string {
  return `${world.apiUrl}/repos/${repository.fullName}`;
}

export function repositoryPage(world: World, repository: RepositoryRecord): string {
  return `${world.url}/${repository.fullName}`;
}

export function threadPath(thread: ThreadRecord): string {
  return `/${thread.repository.fullName}/${thread.pull ? 'pull' : 'issues'}/${thread.number}`;
}

export function threadPage(world: World, thread: ThreadRecord): string {
  return world.url + threadPath(thread);
}

export function commentAnchor(comment: CommentRecord): string {
  return anchorPrefixes[comment.detail.kind] + comment.id;
}

export function commentPage(world: World, comment: CommentRecord): string {
  return `${threadPage(world, comment.thread)}#${commentAnchor(comment)}`;
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
