import { Refusal } from '../refusal.js';
import type { Role } from '../types.js';
import type { Account, RepositoryRecord } from './records.js';

export function roleOf(account: Account, repository: RepositoryRecord): Role {
  if (account === repository.owner) return 'admin';
  const role = repository.roles.get(account) ?? 'none';
  return role === 'none' && !repository.private ? 'read' : role;
}

export function canWrite(account: Account, repository: RepositoryRecord): boolean {
  return ['admin', 'maintain', 'write'].includes(roleOf(account, repository));
}

export function requireRead(account: Account, repository: RepositoryRecord): Account {
  if (roleOf(account, repository) !== 'none') return account;
  throw new Refusal(404, `${account.login} can't see ${repository.fullName}`);
}

export function requireWrite(account: Account, repository: RepositoryRecord): Account {
  if (canWrite(account, repository)) return account;
  throw new Refusal(403, `${account.login} has no write access to ${repository.fullName}`);
}

/** A relationship and no permission: a collaborator or a member may be unable to write. */
export function associationOf(account: Account, repository: RepositoryRecord): string {
  if (account === repository.owner) return 'OWNER';
  if ([...repository.owner.teams.values()].some((team) => team.members.get(account) === 'active')) return 'MEMBER';
  if ((repository.roles.get(account) ?? 'none') !== 'none') return 'COLLABORATOR';
  return repository.threads.some((thread) => thread.author === account && thread.pull?.merged) ? 'CONTRIBUTOR' : 'NONE';
}
