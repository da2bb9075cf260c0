import type { GitCommit, Signature } from '../git/bare-repository.js';
import { diff, type FileChange } from '../git/diff.js';
import { accountJson } from '../json/account.js';
import { type Json, timestamp } from '../json/fields.js';
import { repositoryJson } from '../json/repository.js';
import { accountOf, emailOf } from '../model/identity.js';
import { repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { Activity, RepositoryRecord } from '../model/records.js';
import { sendEvent } from './events.js';

const mostCommits = 2048;

export async function sendPushEvent(model: Model, repository: RepositoryRecord, push: Activity): Promise<void> {
  if (!model.installationOn(repository) && !repository.hasWebhook) return;
  const { git, owner } = repository;
  const { ref, before, after, actor } = push;
  const created = push.type === 'branch_creation';
  const deleted = push.type === 'branch_deletion';

  const otherBranches = [`--exclude=${ref.slice('refs/heads/'.length)}`, '--branches'];
  const distinct = deleted ? [] : await git.commitIds([after, '--not', ...otherBranches]);
  const pushed = created || deleted ? distinct : await git.commitIds([`${before}..${after}`]);
  const describe = (commit: GitCommit): Promise<Json> =>
    pushedCommitJson(model, repository, commit, distinct.includes(commit.sha));
  const commits: Json[] = [];
  for (const commit of await git.commits(pushed.slice(0, mostCommits).reverse())) commits.push(await describe(commit));

  sendEvent(model, repository, actor, 'push', {
    ref,
    before,
    after,
    created,
    deleted,
    forced: push.type === 'force_push',
    base_ref: null,
    compare: `${repositoryPage(model, repository)}/compare/${created ? repository.defaultBranch : before}...${after}`,
    commits,
    head_commit: deleted ? null : (commits.at(-1) ?? (await describe(await git.commit(after)))),
    pusher: { name: actor.login, email: emailOf(actor) },
    // Only in this event does GitHub give these two times in seconds, and the owner a name.
    repository: {
      ...repositoryJson(model, repository),
      owner: { ...accountJson(model, owner), name: owner.login, email: null },
      created_at: Math.floor(repository.createdAt.getTime() / 1000),
      pushed_at: Math.floor(push.createdAt.getTime() / 1000),
    },
  });
}

async function pushedCommitJson(
  model: Model,
  repository: RepositoryRecord,
  commit: GitCommit,
  distinct: boolean,
): Promise<Json> {
  const changes = await diff(repository.git, commit.parents[0], commit.sha);
  const paths = (...statuses: FileChange['status'][]): string[] =>
    changes.filter((change) => statuses.includes(change.status)).map((change) => change.path);
  const person = ({ name, email }: Signature): Json => ({ name, email, username: accountOf(model, email)?.login });
  return {
    id: commit.sha,
    tree_id: commit.tree,
    distinct,
    message: commit.message,
    timestamp: timestamp(commit.committer.date),
    url: `${repositoryPage(model, repository)}/commit/${commit.sha}`,
    author: person(commit.author),
    committer: person(commit.committer),
    added: paths('added', 'renamed'),
    removed: [...paths('removed'), ...changes.flatMap((change) => change.previousPath ?? [])],
    modified: paths('modified', 'changed'),
  };
}
