import { accountJson, organizationJson } from '../json/account.js';
import { installationJson } from '../json/app.js';
import { commentJson } from '../json/comment.js';
import { type Json, nodeId } from '../json/fields.js';
import { issueJson } from '../json/issue.js';
import { pullJson, simplePullJson } from '../json/pull.js';
import { repositoryJson } from '../json/repository.js';
import type { Model } from '../model/model.js';
import {
  type Account,
  type CommentRecord,
  isPull,
  type RepositoryRecord,
  type ThreadRecord,
} from '../model/records.js';

/** Sends a webhook, if the App is installed on the repository or that has a webhook of its own. */
export function sendEvent(
  model: Model,
  repository: RepositoryRecord,
  sender: Account,
  event: string,
  fields: Json,
): void {
  const installation = model.installationOn(repository);
  if (!installation && !repository.hasWebhook) return;
  const payload = {
    repository: repositoryJson(model, repository),
    ...fields,
    ...(repository.owner.type === 'Organization' && { organization: organizationJson(model, repository.owner) }),
    sender: accountJson(model, sender),
    ...(installation && { installation: { id: installation.id, node_id: nodeId('Installation', installation.id) } }),
  };
  model.deliveries.send({ event, payload, installationId: installation?.id ?? null, repositoryId: repository.id });
}

export function sendThreadEvent(
  model: Model,
  thread: ThreadRecord,
  sender: Account,
  action: string,
  extra?: Json,
): void {
  if (isPull(thread)) {
    const fields = { action, number: thread.number, pull_request: pullJson(model, thread), ...extra };
    sendEvent(model, thread.repository, sender, 'pull_request', fields);
  } else {
    sendEvent(model, thread.repository, sender, 'issues', { action, issue: issueJson(model, thread), ...extra });
  }
}

export function sendCommentEvent(
  model: Model,
  comment: CommentRecord,
  sender: Account,
  action: string,
  extra?: Json,
): void {
  const { thread, detail } = comment;
  const send = (event: string, fields: Json): void =>
    sendEvent(model, thread.repository, sender, event, { action, ...fields, ...extra });
  const json = commentJson(model, comment);
  if (detail.kind === 'comment' || !isPull(thread)) {
    send('issue_comment', { issue: issueJson(model, thread), comment: json });
  } else if (detail.kind === 'review') {
    send('pull_request_review', { review: json, pull_request: simplePullJson(model, thread) });
  } else {
    send('pull_request_review_comment', { comment: json, pull_request: simplePullJson(model, thread) });
  }
}

/** For a repository that has just been given the App. Its owner's first makes the installation. */
export function sendInstallationEvent(model: Model, repository: RepositoryRecord): void {
  const installation = model.installationOn(repository);
  if (!installation) return;
  const { id, name, fullName } = repository;
  const listed = [{ id, node_id: nodeId('Repository', id), name, full_name: fullName, private: repository.private }];
  const isFirst = installation.repositories.size === 1;
  const payload = {
    ...(isFirst
      ? { action: 'created', repositories: listed }
      : { action: 'added', repository_selection: 'selected', repositories_added: listed, repositories_removed: [] }),
    installation: installationJson(model, installation),
    requester: null,
    sender: accountJson(model, repository.owner),
  };
  const event = isFirst ? 'installation' : 'installation_repositories';
  model.deliveries.send({ event, payload, installationId: installation.id, repositoryId: null });
}
