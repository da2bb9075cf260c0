import { randomUUID } from 'node:crypto';
import { commitOf, commitToBranch, pushBranch } from '../actions/branches.js';
import { checkRunOf, rerunAllChecks, rerunCheck } from '../actions/checks.js';
import { openPull } from '../actions/pulls.js';
import { deleteRepository, forkRepository, setInstalled } from '../actions/repositories.js';
import { openIssue } from '../actions/threads.js';
import { repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import { type Account, isPull, type RepositoryRecord } from '../model/records.js';
import { requireWrite } from '../model/roles.js';
import { found } from '../refusal.js';
import type { AppPermissions, CheckRun, CommitOptions, PullOptions, Role } from '../types.js';
import { sendInstallationEvent } from '../webhooks/events.js';
import { type Actor, actAs } from './act-as.js';
import { PullRequest, Thread } from './thread.js';

export type Repository = ReturnType<typeof repositoryHandle>;

export function repositoryHandle(model: Model, record: RepositoryRecord) {
  const url = repositoryPage(model, record);
  const act = <T>(login: string, action: (person: Account) => T | Promise<T>): Promise<T> =>
    actAs(model, login, record, action);
  const asWriter = <T>(login: string, action: (person: Account) => Promise<T>): Promise<T> =>
    act(login, (person) => action(requireWrite(person, record)));

  return {
    id: record.id,
    owner: record.owner.login,
    name: record.name,
    fullName: record.fullName,
    defaultBranch: record.defaultBranch,
    url,
    cloneUrl: `${url}.git`,
    /** One installation serves all of an owner's repositories that have the App. */
    get installationId(): number | null {
      return model.installationOn(record)?.id ?? null;
    },

    setInstalled(installed: boolean): void {
      const wasInstalled = model.installationOn(record) !== undefined;
      setInstalled(model, record, installed);
      if (!wasInstalled) sendInstallationEvent(model, record);
    },
    setPermission: (login: string, role: Role): void => void record.roles.set(model.person(login), role),
    /** Sends no webhook: the App has not subscribed to that event. */
    setPrivate(isPrivate: boolean): void {
      record.private = isPrivate;
    },

    branches: async (): Promise<string[]> => [...(await record.git.branches()).keys()],
    /** The full id of the commit that a revision such as `main~2` names. */
    resolve: (revision: string) => commitOf(record, revision),
    /** Commits and pushes. Resolves with the commit's id. */
    commit: (options: CommitOptions) =>
      asWriter(options.as, (person) => commitToBranch(model, record, person, options)),
    /** Moves a branch to a commit that the repository already holds. */
    push: ({ as, to, ...push }: Actor & { branch: string; to: string; force?: boolean }) =>
      asWriter(as, async (person) => pushBranch(model, record, person, { ...push, to: await commitOf(record, to) })),
    deleteBranch: ({ as, branch }: Actor & { branch: string }) =>
      asWriter(as, (person) => pushBranch(model, record, person, { branch, to: null })),
    /** The fork belongs to `as`, and doesn't have the App. */
    fork: async ({ as }: Actor) =>
      repositoryHandle(model, await act(as, (person) => forkRepository(model, record, person))),
    /** Open pull requests from a deleted fork are closed. Their `head.repo` is null, and `refs/pull/N/head` stays. */
    delete: () => model.deliveries.after(() => model.exclusively(async () => deleteRepository(model, record))),

    openIssue: ({ as, title, body = '' }: Actor & { title: string; body?: string }) =>
      act(as, (person) => new Thread(model, openIssue(model, record, person, { title, body }))),
    openPull: (options: PullOptions) =>
      act(options.as, async (person) => {
        const { fork } = options;
        const source = fork ? found(model.repository(fork.owner, fork.name), 'The fork has been deleted') : record;
        return new PullRequest(model, await openPull(model, record, source, person, options));
      }),
    /** Issues and pull requests, the App's included, oldest first. */
    threads: (): Thread[] =>
      record.threads.map((thread) => (isPull(thread) ? new PullRequest(model, thread) : new Thread(model, thread))),

    /** A token as a workflow's job has it, with these permissions on this repository alone. It writes as the App. */
    createJobToken(permissions: AppPermissions): string {
      const scope = { installation: found(model.installationOn(record)), repositories: [record] };
      return model.tokens.issue(model.app.id, { ...scope, permissions: { metadata: 'read', ...permissions } }).value;
    },
    /** The playground runs no workflow, and only serves what one has uploaded. */
    addArtifact(artifact: { runId: number; name: string; zip: Buffer }): void {
      record.artifacts.push({ ...artifact, id: model.nextId(), secret: randomUUID(), createdAt: new Date() });
    },

    /** As they are now, oldest first. */
    checkRuns: (): CheckRun[] =>
      record.checkRuns.map(({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }) =>
        structuredClone({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }),
      ),
    /** Presses one of a completed check run's own buttons, or with no `action` GitHub's "Re-run". Needs write access. */
    rerunCheck: ({ as, id, action }: Actor & { id: number; action?: string }) =>
      act(as, (person) => rerunCheck(model, checkRunOf(record, id), person, action)),
    /** GitHub's "Re-run all checks". */
    rerunAllChecks: ({ as, commit }: Actor & { commit: string }) =>
      asWriter(as, (person) => rerunAllChecks(model, record, person, commit)),
  };
}
