import { join } from 'node:path';
import type { RepositoryOptions } from '../contract.js';
import { BareRepository } from '../git/bare-repository.js';
import { importFolder } from '../git/import-folder.js';
import { writeCommit } from '../git/write-commit.js';
import { found, Refusal } from '../refusal.js';
import { signatureOf } from '../world/identity.js';
import type { Account, RepositoryRecord } from '../world/records.js';
import type { World } from '../world/world.js';
import { noCommit, openPulls } from './branches.js';
import { addEvent, closeThread } from './threads.js';

export async function createRepository(
  world: World,
  fullName: string,
  options: RepositoryOptions,
): Promise<RepositoryRecord> {
  const [, login, name] = /^([^/]+)\/([\w.-]{1,100})$/.exec(fullName) ?? [];
  if (!login || !name || /^\.\.?$|\.git$/.test(name)) {
    throw new Refusal(422, `${JSON.stringify(fullName)} is not a repository's name, such as owner/name`);
  }
  if (options.files && options.importFrom) throw new Refusal(422, 'Give either files or importFrom, not both');
  const owner = found(world.account(login), `There is no user or organisation named ${login}`);
  const roles = new Map(Object.entries(options.permissions ?? {}).map(([user, role]) => [world.person(user), role]));
  const identity = claim(world, owner, name);

  const git = await BareRepository.create(world.git, join(world.dir, `${identity.id}.git`));
  let { defaultBranch } = options;
  if (options.importFrom === undefined) {
    defaultBranch ??= 'main';
    const files = options.files ?? { 'README.md': `# ${name}\n` };
    const sha = await writeCommit(git, { parent: null, author: signatureOf(owner), message: 'Initial commit', files });
    await git.setRef(`refs/heads/${defaultBranch}`, sha);
  } else {
    const detected = await importFolder(git, options.importFrom);
    defaultBranch ??= detected;
  }
  const branches = await git.branches();
  found(branches.get(defaultBranch), `${fullName} has no branch ${defaultBranch}`);

  const repository = await register(world, {
    ...identity,
    private: options.private ?? false,
    hasIssues: options.hasIssues ?? true,
    hasWebhook: options.hasWebhook,
    defaultBranch,
    parent: null,
    git,
    roles,
    threads: [],
    checkRuns: [],
    activity: [...branches].map(([branch, after]) => ({
      id: world.nextId(),
      type: 'branch_creation',
      ref: `refs/heads/${branch}`,
      before: noCommit,
      after,
      actor: owner,
      createdAt: identity.createdAt,
    })),
  });
  setInstalled(world, repository, options.installed ?? true);
  return repository;
}

export async function forkRepository(
  world: World,
  parent: RepositoryRecord,
  owner: Account,
): Promise<RepositoryRecord> {
  const identity = claim(world, owner, parent.name);
  return register(world, {
    ...identity,
    private: parent.private,
    hasIssues: false,
    defaultBranch: parent.defaultBranch,
    parent,
    git: await parent.git.fork(join(world.dir, `${identity.id}.git`)),
    roles: new Map(),
    threads: [],
    activity: [],
    checkRuns: [],
  });
}

/** Its files stay on disk, because its forks share its objects. */
export function deleteRepository(world: World, repository: RepositoryRecord): void {
  setInstalled(world, repository, false);
  world.repositories.delete(repository.fullName.toLowerCase());
  const orphans = openPulls(world).filter(({ pull }) => pull.head.repository === repository);
  for (const { pull } of world.threads) if (pull?.head.repository === repository) pull.head.repository = null;
  for (const thread of orphans) {
    addEvent(world, thread, repository.owner, 'head_ref_deleted');
    closeThread(world, thread, repository.owner);
  }
}

export function setInstalled(world: World, repository: RepositoryRecord, installed: boolean): void {
  const account = repository.owner;
  const fresh = { id: world.nextId(), account, repositories: new Set<RepositoryRecord>(), createdAt: new Date() };
  const installation = world.installations.get(account) ?? fresh;
  if (installed) installation.repositories.add(repository);
  else installation.repositories.delete(repository);
  if (installation.repositories.size > 0) world.installations.set(account, installation);
  else world.installations.delete(account);
}

function claim(
  world: World,
  owner: Account,
  name: string,
): Pick<RepositoryRecord, 'id' | 'owner' | 'name' | 'fullName' | 'createdAt'> {
  const fullName = `${owner.login}/${name}`;
  if (world.repository(owner.login, name)) throw new Refusal(422, `${fullName} already exists`);
  return { id: world.nextId(), owner, name, fullName, createdAt: new Date() };
}

async function register(world: World, repository: RepositoryRecord): Promise<RepositoryRecord> {
  await repository.git.setDefaultBranch(repository.defaultBranch);
  world.repositories.set(repository.fullName.toLowerCase(), repository);
  return repository;
}
