import { compare } from '../git/diff.js';
import { merge } from '../git/merge.js';
import { signatureOf } from '../model/identity.js';
import type { Model } from '../model/model.js';
import type { Account, PullRecord, RepositoryRecord } from '../model/records.js';
import { Refusal } from '../refusal.js';
import type { MergeMethod, PullOptions } from '../types.js';
import { sendThreadEvent } from '../webhooks/events.js';
import { openPulls, pushBranch, tipOf } from './branches.js';
import { addEvent, addThread, closeThread } from './threads.js';

export async function openPull(
  model: Model,
  repository: RepositoryRecord,
  source: RepositoryRecord,
  author: Account,
  options: PullOptions,
): Promise<PullRecord> {
  if (source !== repository && source.parent !== repository) {
    throw new Refusal(422, `${source.fullName} is not a fork of ${repository.fullName}`);
  }
  const baseBranch = options.base ?? repository.defaultBranch;
  const base = { branch: baseBranch, sha: await tipOf(repository, baseBranch) };
  const head = {
    branch: options.head,
    sha: await tipOf(source, options.head),
    owner: source.owner,
    repository: source,
  };
  const repeats = ({ pull, repository: target }: PullRecord): boolean =>
    target === repository &&
    pull.base.branch === base.branch &&
    pull.head.repository === source &&
    pull.head.branch === head.branch;
  if (openPulls(model).some(repeats)) throw new Refusal(422, `A pull request already exists for ${head.branch}`);

  const comparison = await compare(repository.git, base.sha, head.sha);
  if (!comparison) throw new Refusal(422, `The ${head.branch} branch has no history in common with ${base.branch}`);
  if (comparison.commitIds.length === 0) throw new Refusal(422, `No commits between ${base.branch} and ${head.branch}`);

  const [subject] = (await repository.git.commit(head.sha)).message.split('\n');
  const suggestedComment = options.suggestedComment ?? '';
  const thread = addThread(model, repository, author, {
    title: options.title ?? [...(subject || head.branch)].slice(0, 256).join(''),
    body: options.body ?? '',
    pull: { id: model.nextId(), base, head, comparison, merged: null, suggestedComment },
  });
  await repository.git.setRef(`refs/pull/${thread.number}/head`, head.sha);
  sendThreadEvent(model, thread, author, 'opened');
  return thread;
}

export async function mergePull(
  model: Model,
  thread: PullRecord,
  actor: Account,
  method: MergeMethod,
): Promise<string> {
  const { pull, repository, number, title } = thread;
  if (thread.closedAt) throw new Refusal(405, `Pull request #${number} is closed`);
  const base = await tipOf(repository, pull.base.branch);
  const mergeMessage = `Merge pull request #${number} from ${pull.head.owner.login}/${pull.head.branch}\n\n${title}`;
  const sha = await merge(repository.git, {
    method,
    base,
    head: pull.head.sha,
    author: signatureOf(method === 'squash' ? thread.author : actor),
    message: method === 'squash' ? `${title} (#${number})` : mergeMessage,
  });
  const introduced = await repository.git.commitIds([`${base}..${sha}`]);

  await pushBranch(model, repository, actor, { branch: pull.base.branch, to: sha, isMerge: true });
  pull.merged = { by: actor, sha, introduced };
  addEvent(model, thread, actor, 'merged', sha);
  closeThread(model, thread, actor);
  return sha;
}

/** Only while its branch is where it was. */
export async function reopenPull(model: Model, thread: PullRecord, actor: Account): Promise<void> {
  const { head, merged } = thread.pull;
  if (!thread.closedAt) return;
  if (merged || (await head.repository?.git.branches())?.get(head.branch) !== head.sha) {
    throw new Refusal(422, `Pull request #${thread.number} is merged, or its branch has changed`);
  }
  thread.closedAt = null;
  addEvent(model, thread, actor, 'reopened');
  sendThreadEvent(model, thread, actor, 'reopened');
}
