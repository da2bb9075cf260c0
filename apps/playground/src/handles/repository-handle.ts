import { commitOf, commitToBranch, pushBranch } from '../actions/branches.js';
import { checkRunOf, rerunAllChecks, rerunCheck } from '../actions/checks.js';
import { openPull } from '../actions/pulls.js';
import { deleteRepository, forkRepository, setInstalled } from '../actions/repositories.js';
import { openIssue } from '../actions/threads.js';
import type { CheckRun, CommitOptions, PullOptions, PullRequest, Repository, Role, Thread } from '../contract.js';
import { found } from '../refusal.js';
import { announceInstalling } from '../webhooks/announce-installing.js';
import { repositoryPage } from '../world/links.js';
import { type Account, isPull, type RepositoryRecord } from '../world/records.js';
import { requireWrite } from '../world/roles.js';
import type { World } from '../world/world.js';
import { actAs } from './act-as.js';
import { PullHandle, ThreadHandle } from './thread-handle.js';

export function repositoryHandle(world: World, record: RepositoryRecord): Repository {
  const url = repositoryPage(world, record);
  const asWriter = <T>(login: string, action: (person: Account) => Promise<T>): Promise<T> =>
    actAs(world, login, record, (person) => {
      requireWrite(person, record);
      return action(person);
    });

  return {
    id: record.id,
    owner: record.owner.login,
    name: record.name,
    fullName: record.fullName,
    defaultBranch: record.defaultBranch,
    url,
    cloneUrl: `${url}.git`,
    get installationId(): number | null {
      return world.installationOn(record)?.id ?? null;
    },

    setInstalled(installed: boolean): void {
      const wasInstalled = world.installationOn(record) !== undefined;
      setInstalled(world, record, installed);
      if (!wasInstalled) announceInstalling(world, record);
    },
    setPermission(login: string, role: Role): void {
      record.roles.set(world.person(login), role);
    },
    setPrivate(isPrivate: boolean): void {
      record.private = isPrivate;
    },

    async branches(): Promise<string[]> {
      return [...(await record.git.branches()).keys()];
    },
    resolve(revision: string): Promise<string> {
      return commitOf(record, revision);
    },
    commit(options: CommitOptions): Promise<string> {
      return asWriter(options.as, (person) => commitToBranch(world, record, person, options));
    },
    push({ as, branch, to, force }): Promise<void> {
      return asWriter(as, async (person) =>
        pushBranch(world, record, person, { branch, to: await commitOf(record, to), force }),
      );
    },
    deleteBranch({ as, branch }): Promise<void> {
      return asWriter(as, (person) => pushBranch(world, record, person, { branch, to: null }));
    },
    fork({ as }): Promise<Repository> {
      return actAs(world, as, record, async (person) =>
        repositoryHandle(world, await forkRepository(world, record, person)),
      );
    },
    delete(): Promise<void> {
      return world.deliveries.after(() => world.exclusively(async () => deleteRepository(world, record)));
    },

    openIssue({ as, title, body = '' }): Promise<Thread> {
      return actAs(
        world,
        as,
        record,
        (person) => new ThreadHandle(world, openIssue(world, record, person, { title, body })),
      );
    },
    openPull(options: PullOptions): Promise<PullRequest> {
      return actAs(world, options.as, record, async (person) => {
        const { fork } = options;
        const source = fork
          ? found(world.repository(fork.owner, fork.name), `${fork.fullName} has been deleted`)
          : record;
        return new PullHandle(world, await openPull(world, record, source, person, options));
      });
    },
    threads(): Thread[] {
      return record.threads.map((thread) =>
        isPull(thread) ? new PullHandle(world, thread) : new ThreadHandle(world, thread),
      );
    },

    checkRuns(): CheckRun[] {
      return record.checkRuns.map(
        ({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }) =>
          structuredClone({ id, name, commit, status, history, conclusion, title, summary, detailsUrl, actions }),
      );
    },
    rerunCheck({ as, id, action }): Promise<void> {
      return actAs(world, as, record, (person) => rerunCheck(world, checkRunOf(record, id), person, action));
    },
    rerunAllChecks({ as, commit }): Promise<void> {
      return actAs(world, as, record, (person) => rerunAllChecks(world, record, person, commit));
    },
  };
}
