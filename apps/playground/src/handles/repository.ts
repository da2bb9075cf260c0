import { commitOf, commitToBranch, pushBranch } from '../actions/branches.js';
import { checkRunOf, rerunAllChecks, rerunCheck } from '../actions/checks.js';
import { openPull } from '../actions/pulls.js';
import { deleteRepository, forkRepository, setInstalled } from '../actions/repositories.js';
import { openIssue } from '../actions/threads.js';
import type { CheckRun, CommitOptions, PullOptions, Role } from '../contract.js';
import { found } from '../refusal.js';
import { announceInstalling } from '../webhooks/announce-installing.js';
import { repositoryPage } from '../world/links.js';
import { type Account, isPull, type RepositoryRecord } from '../world/records.js';
import { requireWrite } from '../world/roles.js';
import type { World } from '../world/world.js';
import { type Actor, actAs } from './act-as.js';
import { PullRequest, Thread } from './thread.js';

export type Repository = ReturnType<typeof repositoryHandle>;

export function repositoryHandle(world: World, record: RepositoryRecord) {
  const url = repositoryPage(world, record);
  const act = <T>(login: string, action: (person: Account) => T | Promise<T>): Promise<T> =>
    actAs(world, login, record, action);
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
      return world.installationOn(record)?.id ?? null;
    },

    setInstalled(installed: boolean): void {
      const wasInstalled = world.installationOn(record) !== undefined;
      setInstalled(world, record, installed);
      if (!wasInstalled) announceInstalling(world, record);
    },
    setPermission: (login: string, role: Role): void => void record.roles.set(world.person(login), role),
    /** Sends no webhook: the App has not subscribed to that event. */
    setPrivate(isPrivate: boolean): void {
      record.private = isPrivate;
    },

    branches: async (): Promise<string[]> => [...(await record.git.branches()).keys()],
    /** The full id of the commit that a revision such as `main~2` names. */
    resolve: (revision: string) => commitOf(record, revision),
    /** Commits and pushes. Resolves with the commit's id. */
    commit: (options: CommitOptions) =>
      asWriter(options.as, (person) => commitToBranch(world, record, person, options)),
    /** Moves a branch to a commit that the repository already holds. */
    push: ({ as, to, ...push }: Actor & { branch: string; to: string; force?: boolean }) =>
      asWriter(as, async (person) => pushBranch(world, record, person, { ...push, to: await commitOf(record, to) })),
    deleteBranch: ({ as, branch }: Actor & { branch: string }) =>
      asWriter(as, (person) => pushBranch(world, record, person, { branch, to: null })),
    /** The fork belongs to `as`, and doesn't have the App. */
    fork: async ({ as }: Actor) =>
      repositoryHandle(world, await act(as, (person) => forkRepository(world, record, person))),
    /** Open pull requests from a deleted fork are closed. Their `head.repo` is null, and `refs/pull/N/head` stays. */
    delete: () => world.deliveries.after(() => world.exclusively(async () => deleteRepository(world, record))),

    openIssue: ({ as, title, body = '' }: Actor & { title: string; body?: string }) =>
      act(as, (person) => new Thread(world, openIssue(world, record, person, { title, body }))),
    openPull: (options: PullOptions) =>
      act(options.as, async (person) => {
        const { fork } = options;
        const source = fork ? found(world.repository(fork.owner, fork.name), 'The fork has been deleted') : record;
        return new PullRequest(world, await openPull(world, record, source, person, options));
      }),
    /** Issues and pull requests, the App's included, oldest first. */
    threads: (): Thread[] =>
      record.threads.map((thread) => (isPull(thread) ? new PullRequest(world, thread) : new Thread(world, thread))),

    /** As they are now, oldest first. */
    checkRuns: (): CheckRun[] =>
      record.checkRuns.map(({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }) =>
        structuredClone({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }),
      ),
    /** Presses one of a completed check run's own buttons, or with no `action` GitHub's "Re-run". Needs write access. */
    rerunCheck: ({ as, id, action }: Actor & { id: number; action?: string }) =>
      act(as, (person) => rerunCheck(world, checkRunOf(record, id), person, action)),
    /** GitHub's "Re-run all checks". */
    rerunAllChecks: ({ as, commit }: Actor & { commit: string }) =>
      asWriter(as, (person) => rerunAllChecks(world, record, person, commit)),
  };
}
