import { join } from 'node:path';
import { BareRepository, INITIAL_BRANCH } from '../git/bare-repository.js';
import { importFolder } from '../git/import-folder.js';
import { writeCommit } from '../git/write-commit.js';
import { signatureOf } from '../model/identity.js';
import type { Model } from '../model/model.js';
import type { Account, RepositoryRecord } from '../model/records.js';
import { found, Refusal } from '../refusal.js';
import type { RepositoryOptions } from '../types.js';
import { noCommit, openPulls } from './branches.js';
import { addEvent, closeThread } from './threads.js';

export async function createRepository(
  model: Model,
  fullName: string,
  options: RepositoryOptions,
): Promise<RepositoryRecord> {
  const [, login, name] = /^([^/]+)\/([\w.-]{1,100})$/.exec(fullName) ?? [];
  if (!login || !name || /^\.\.?$|\.git$/.test(name)) {
    throw new Refusal(422, `${JSON.stringify(fullName)} is not a repository's name, such as owner/name`);
  }
  if (options.files && options.importFrom) throw new Refusal(422, 'Give either files or importFrom, not both');
  const owner = found(model.account(login), `There is no user or organisation named ${login}`);
  const roles = new Map(Object.entries(options.permissions ?? {}).map(([user, role]) => [model.person(user), role]));
  const identity = claim(model, owner, name);

  const git = await BareRepository.create(model.git, join(model.dir, `${identity.id}.git`));
  let { defaultBranch } = options;
  if (options.importFrom === undefined) {
    defaultBranch ??= INITIAL_BRANCH;
    const files = options.files ?? { 'README.md': `# ${name}\n` };
    const sha = await writeCommit(git, { parent: null, author: signatureOf(owner), message: 'Initial commit', files });
    await git.setRef(`refs/heads/${defaultBranch}`, sha);
  } else {
    const detected = await importFolder(git, options.importFrom);
    defaultBranch ??= detected;
  }
  const branches = await git.branches();
  found(branches.get(defaultBranch), `${fullName} has no branch ${defaultBranch}`);

  const repository = await register(model, {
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
    artifacts: [],
    activity: [...branches].map(([branch, after]) => ({
      id: model.nextId(),
      type: 'branch_creation',
      ref: `refs/heads/${branch}`,
      before: noCommit,
      after,
      actor: owner,
      createdAt: identity.createdAt,
    })),
  });
  setInstalled(model, repository, options.installed ?? true);
  return repository;
}

export async function forkRepository(
  model: Model,
  parent: RepositoryRecord,
  owner: Account,
): Promise<RepositoryRecord> {
  const identity = claim(model, owner, parent.name);
  return register(model, {
    ...identity,
    private: parent.private,
    hasIssues: false,
    defaultBranch: parent.defaultBranch,
    parent,
    git: await parent.git.fork(join(model.dir, `${identity.id}.git`)),
    roles: new Map(),
    threads: [],
    activity: [],
    checkRuns: [],
    artifacts: [],
  });
}

/** Its files stay on disk, because its forks share its objects. */
export function deleteRepository(model: Model, repository: RepositoryRecord): void {
  setInstalled(model, repository, false);
  model.repositories.delete(repository.fullName.toLowerCase());
  const orphans = openPulls(model).filter(({ pull }) => pull.head.repository === repository);
  for (const { pull } of model.threads) if (pull?.head.repository === repository) pull.head.repository = null;
  for (const thread of orphans) {
    addEvent(model, thread, repository.owner, 'head_ref_deleted');
    closeThread(model, thread, repository.owner);
  }
}

export function setInstalled(model: Model, repository: RepositoryRecord, installed: boolean): void {
  const account = repository.owner;
  const fresh = { id: model.nextId(), account, repositories: new Set<RepositoryRecord>(), createdAt: new Date() };
  const installation = model.installations.get(account) ?? fresh;
  if (installed) installation.repositories.add(repository);
  else installation.repositories.delete(repository);
  if (installation.repositories.size > 0) model.installations.set(account, installation);
  else model.installations.delete(account);
}

function claim(
  model: Model,
  owner: Account,
  name: string,
): Pick<RepositoryRecord, 'id' | 'owner' | 'name' | 'fullName' | 'createdAt'> {
  const fullName = `${owner.login}/${name}`;
  if (model.repository(owner.login, name)) throw new Refusal(422, `${fullName} already exists`);
  return { id: model.nextId(), owner, name, fullName, createdAt: new Date() };
}

async function register(model: Model, repository: RepositoryRecord): Promise<RepositoryRecord> {
  if (repository.defaultBranch !== INITIAL_BRANCH) await repository.git.setDefaultBranch(repository.defaultBranch);
  model.repositories.set(repository.fullName.toLowerCase(), repository);
  return repository;
}
