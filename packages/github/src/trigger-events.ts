// The webhooks that can start or stop a run with no comment.
import { z } from 'zod';
import { RERUN_ACTION } from './check-writer.js';
import type { Repository } from './model.js';
import { commitIdSchema, timeSchema, userSchema } from './schemas.js';

/** A pull request was opened, reopened, pushed to or closed. It may have changed again since. */
export interface PullChange {
  kind: 'pull-change';
  repository: Repository;
  pull: number;
  head: string;
  isClosed: boolean;
  isFromFork: boolean;
  at: number;
}

/** A branch was made or moved. */
export interface Push {
  kind: 'push';
  repository: Repository;
  branch: string;
  /** Null for a new branch. After a forced push, it need not be an ancestor. */
  before: string | null;
  after: string;
}

/** Someone pressed a button to run a check again. */
export interface RerunRequest {
  kind: 'rerun';
  repository: Repository;
  sender: string;
  commit: string;
  /** Null asks for all of the commit's checks. */
  marker: string | null;
}

/** The App can reach more repositories than before. */
export interface Installing {
  kind: 'installing';
  installationId: number;
  /** Null for all of the installation's. */
  repositoryIds: number[] | null;
}

const pullChangeSchema = z.object({
  pull_request: z.object({
    number: z.number(),
    state: z.string(),
    updated_at: timeSchema,
    head: z.object({ sha: commitIdSchema, repo: z.object({ id: z.number() }).nullable() }),
  }),
});

export function decodePullChange(payload: unknown, repository: Repository): PullChange[] {
  const { number, state, updated_at, head } = pullChangeSchema.parse(payload).pull_request;
  const facts = { isClosed: state === 'closed', isFromFork: head.repo?.id !== repository.id };
  return [{ kind: 'pull-change', repository, pull: number, head: head.sha, at: updated_at, ...facts }];
}

const pushedIdSchema = commitIdSchema.transform((id) => (/^0+$/.test(id) ? null : id));
const pushSchema = z.object({ ref: z.string(), before: pushedIdSchema, after: pushedIdSchema });

/** Tags and deletions are nothing to measure. */
export function decodePush(payload: unknown, repository: Repository): Push[] {
  const { ref, before, after } = pushSchema.parse(payload);
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  return branch && after ? [{ kind: 'push', repository, branch, before, after }] : [];
}

const checkRunSchema = z.object({
  sender: userSchema,
  check_run: z.object({ head_sha: commitIdSchema, external_id: z.string().nullable() }),
  requested_action: z.object({ identifier: z.string() }).optional(),
});

export function decodeCheckRerun(payload: unknown, repository: Repository): RerunRequest[] {
  const { sender, check_run, requested_action } = checkRunSchema.parse(payload);
  const { head_sha: commit, external_id: marker } = check_run;
  if (!marker || (requested_action && requested_action.identifier !== RERUN_ACTION)) return [];
  return [{ kind: 'rerun', repository, sender: sender.login, commit, marker }];
}

const checkSuiteSchema = z.object({ sender: userSchema, check_suite: z.object({ head_sha: commitIdSchema }) });

export function decodeSuiteRerun(payload: unknown, repository: Repository): RerunRequest[] {
  const { sender, check_suite } = checkSuiteSchema.parse(payload);
  return [{ kind: 'rerun', repository, sender: sender.login, commit: check_suite.head_sha, marker: null }];
}

const installingSchema = z.object({
  installation: z.object({ id: z.number() }),
  repositories_added: z.array(z.object({ id: z.number() })).default([]),
});

export function decodeInstalling(payload: unknown): Installing[] {
  const { installation, repositories_added: added } = installingSchema.parse(payload);
  const repositoryIds = added.length > 0 ? added.map(({ id }) => id) : null;
  return [{ kind: 'installing', installationId: installation.id, repositoryIds }];
}
