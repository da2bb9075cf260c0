import { accountJson, organizationJson } from '../json/account.js';
import { commentJson } from '../json/comment.js';
import { type Json, nodeId } from '../json/fields.js';
import { issueJson } from '../json/issue.js';
import { pullJson, simplePullJson } from '../json/pull.js';
import { repositoryJson } from '../json/repository.js';
import {
  type Account,
  type CommentRecord,
  isPull,
  type RepositoryRecord,
  type ThreadRecord,
} from '../world/records.js';
import type { World } from '../world/world.js';

/** Sends a webhook, if the App is installed on the repository or that has a webhook of its own. */
export function announce(
  world: World,
  repository: RepositoryRecord,
  sender: Account,
  event: string,
  fields: Json,
): void {
  const installation = world.installationOn(repository);
  if (!installation && !repository.hasWebhook) return;
  const payload = {
    repository: repositoryJson(world, repository),
    ...fields,
    ...(repository.owner.type === 'Organization' && { organization: organizationJson(world, repository.owner) }),
    sender: accountJson(world, sender),
    ...(installation && { installation: { id: installation.id, node_id: nodeId('Installation', installation.id) } }),
  };
  world.deliveries.send({ event, payload, installationId: installation?.id ?? null, repositoryId: repository.id });
}

export function announceThread(
  world: World,
  thread: ThreadRecord,
  sender: Account,
  action: string,
  extra?: Json,
): void {
  if (isPull(thread)) {
    const fields = { action, number: thread.number, pull_request: pullJson(world, thread), ...extra };
    announce(world, thread.repository, sender, 'pull_request', fields);
  } else {
    announce(world, thread.repository, sender, 'issues', { action, issue: issueJson(world, thread), ...extra });
  }
}

export function announceComment(
  world: World,
  comment: CommentRecord,
  sender: Account,
  action: string,
  extra?: Json,
): void {
  const { thread, detail } = comment;
  const send = (event: string, fields: Json): void =>
    announce(world, thread.repository, sender, event, { action, ...fields, ...extra });
  const json = commentJson(world, comment);
  if (detail.kind === 'comment' || !isPull(thread)) {
    send('issue_comment', { issue: issueJson(world, thread), comment: json });
  } else if (detail.kind === 'review') {
    send('pull_request_review', { review: json, pull_request: simplePullJson(world, thread) });
  } else {
    send('pull_request_review_comment', { comment: json, pull_request: simplePullJson(world, thread) });
  }
}
