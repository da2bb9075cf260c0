import { compare } from '../git/diff.js';
import { writeCommit } from '../git/write-commit.js';
import { signatureOf } from '../model/identity.js';
import type { Model } from '../model/model.js';
import { type Account, type Activity, isPull, type PullRecord, type RepositoryRecord } from '../model/records.js';
import { found, Refusal } from '../refusal.js';
import type { CommitOptions } from '../types.js';
import { sendThreadEvent } from '../webhooks/events.js';
import { sendPushEvent } from '../webhooks/push-event.js';
import { addEvent, closeThread, touch } from './threads.js';

interface Push {
  branch: string;
  /** Null deletes the branch. */
  to: string | null;
  force?: boolean;
  isMerge?: boolean;
}

export const noCommit = '0'.repeat(40);

export async function tipOf(repository: RepositoryRecord, branch: string): Promise<string> {
  return found((await repository.git.branches()).get(branch), `${repository.fullName} has no branch ${branch}`);
}

export async function commitOf(repository: RepositoryRecord, revision: string): Promise<string> {
  return found(await repository.git.resolve(revision), `${repository.fullName} has no commit ${revision}`);
}

export async function commitToBranch(
  model: Model,
  repository: RepositoryRecord,
  author: Account,
  options: CommitOptions,
): Promise<string> {
  const { branch = repository.defaultBranch, from, force, files, submodules, date } = options;
  const tips = await repository.git.branches();
  const parent = from ? await commitOf(repository, from) : (tips.get(branch) ?? tips.get(repository.defaultBranch));
  const message = options.message ?? `Update ${Object.keys({ ...files, ...submodules })[0] ?? branch}`;
  const commit = { parent: parent ?? null, author: signatureOf(author, date), message, files, submodules };
  const sha = await writeCommit(repository.git, commit);
  await pushBranch(model, repository, author, { branch, to: sha, force });
  return sha;
}

/** Moves a branch, with all that follows on GitHub: the activity, the webhooks, and the pull requests that it heads. */
export async function pushBranch(
  model: Model,
  repository: RepositoryRecord,
  actor: Account,
  push: Push,
): Promise<void> {
  const { git } = repository;
  const { branch, to } = push;
  const ref = `refs/heads/${branch}`;
  const before = to === null ? await tipOf(repository, branch) : (await git.branches()).get(branch);
  if (before === to) return;
  if (to === null && branch === repository.defaultBranch) throw new Refusal(422, "The default branch can't be deleted");
  const type = await classify(repository, before, push);
  if (type === 'force_push' && !push.force) throw new Refusal(422, `The push to ${branch} is not a fast-forward`);

  await git.setRef(ref, to);
  const activity = { id: model.nextId(), type, ref, before: before ?? noCommit, after: to ?? noCommit, actor };
  const record = { ...activity, createdAt: new Date() };
  repository.activity.push(record);

  for (const thread of openPulls(model)) {
    const { head, base } = thread.pull;
    const isHead = head.repository === repository && head.branch === branch;
    const isBase = thread.repository === repository && base.branch === branch;
    if (to !== null && isHead) await followHead(model, thread, record);
    if (to === null && isHead) addEvent(model, thread, actor, 'head_ref_deleted');
    if (to === null && (isHead || isBase)) closeThread(model, thread, actor);
  }
  await sendPushEvent(model, repository, record);
  model.watchers.changed();
}

export function openPulls(model: Model): PullRecord[] {
  return model.threads.filter(isPull).filter((thread) => !thread.closedAt);
}

async function classify(
  repository: RepositoryRecord,
  before: string | undefined,
  push: Push,
): Promise<Activity['type']> {
  if (push.to === null) return 'branch_deletion';
  if (before === undefined) return 'branch_creation';
  if (push.isMerge) return 'pr_merge';
  return (await repository.git.isAncestor(before, push.to)) ? 'push' : 'force_push';
}

async function followHead(model: Model, thread: PullRecord, { type, before, after, actor }: Activity): Promise<void> {
  const { pull, repository } = thread;
  const base = await tipOf(repository, pull.base.branch);
  const comparison = await compare(repository.git, base, after);
  if (!comparison) {
    closeThread(model, thread, actor);
    return;
  }
  await repository.git.setRef(`refs/pull/${thread.number}/head`, after);
  pull.head.sha = after;
  pull.base.sha = base;
  pull.comparison = comparison;
  if (type === 'force_push') addEvent(model, thread, actor, 'head_ref_force_pushed', after);
  touch(model, thread);
  sendThreadEvent(model, thread, actor, 'synchronize', { before, after });
}
