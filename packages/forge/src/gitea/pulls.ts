import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { orNull } from '../common/status-error.js';
import type { PullRequest, Sighting } from '../model.js';
import { readCommit } from './commits.js';
import type { RepositoryClient } from './repository-client.js';
import { isFromFork, type PullJson, pullSchema, timeOf } from './schemas.js';
import { readTimeline } from './timeline.js';

/** Gitea takes a push from a queue, some two seconds later. */
const LOOKS_FOR_PUSH = 12;
const LOOK_EVERY_MS = 500;

const pushSchema = z.object({ commit_ids: z.array(z.string()).nullable() });

/**
 * The API gives a head's branch as it is this instant: before its commit has reached this repository from a fork, and
 * also after the pull request was closed. What the pull request's page shows, and a worker can fetch, is its own ref.
 */
export async function readPull(client: RepositoryClient, number: number): Promise<PullRequest | null> {
  for (let look = 1; ; look++) {
    // In this order, a pull request that is found closed was closed when its ref was read, or has been since.
    const shown = (await readCommit(client, `refs/pull/${number}/head`))?.id;
    const pull = await orNull(client.request('GET /pulls/{number}', { number }, pullSchema), 404);
    if (!pull) return null;
    const latest = (pull.state === 'open' ? pull.head.sha : null) ?? shown;
    const head = isFromFork(pull) ? shown : latest;
    if (head === latest || look === LOOKS_FOR_PUSH) return head ? toPullRequest(pull, head) : null;
    await sleep(LOOK_EVERY_MS);
  }
}

function toPullRequest(pull: PullJson, commit: string): PullRequest {
  const { base, head, user, merge_base } = pull;
  const owner = head.label === '' ? user?.login : head.repo?.owner.login;
  return {
    number: pull.number,
    author: user && user.id > 0 ? user.login : null,
    isMerged: pull.merged,
    updatedAt: Infinity,
    closedAt: pull.state === 'open' ? null : timeOf(pull.closed_at ?? pull.updated_at),
    // The base's branch has moved on past a merge.
    base: { branch: base.label, commit: (pull.merged ? merge_base : base.sha) ?? merge_base ?? commit },
    head: {
      branch: head.label || `refs/pull/${pull.number}/head`,
      commit,
      repository: head.repo && owner ? { owner, name: head.repo.name, isFork: isFromFork(pull) } : null,
    },
  };
}

/** What was pushed while it was closed comes in with its reopening, and is logged only if it was still queued. */
export async function readLastPush(client: RepositoryClient, { number, head }: PullRequest): Promise<Sighting> {
  const last = (await readTimeline(client, number)).findLast(({ type }) => type === 'pull_push' || type === 'reopen');
  const commit = last?.type === 'pull_push' && pushSchema.parse(JSON.parse(last.body ?? '')).commit_ids?.at(-1);
  return last && commit ? { commit, at: timeOf(last.created_at) } : { commit: head.commit, at: Infinity };
}
