import type { Account, RepositoryRecord, ThreadRecord } from '../model/records.js';
import { requireWrite, roleOf } from '../model/roles.js';
import { grants, type Token } from '../model/tokens.js';
import { found, Refusal } from '../refusal.js';
import type { Call } from './endpoint.js';

export function requireApp({ caller }: Call): void {
  if (caller.kind !== 'app') throw new Refusal(401, 'A JSON web token could not be decoded');
}

export function requireToken({ caller }: Call): Token {
  if (caller.kind !== 'installation') throw new Refusal(401, 'Requires authentication');
  return caller.token;
}

/** Who a write is by. */
export function actorOf({ caller, model }: Call): Account {
  return caller.kind === 'user' ? caller.person : model.app.bot;
}

/** A private repository doesn't exist for a caller whose token leaves it out. */
export function canSee({ model, caller }: Call, repository: RepositoryRecord): boolean {
  if (caller.kind === 'user') return roleOf(caller.person, repository) !== 'none';
  return !repository.private || (caller.kind === 'installation' && model.tokens.covers(caller.token, repository));
}

/** The repository in the path. */
export function visibleRepository(call: Call): RepositoryRecord {
  if (call.caller.kind === 'app') throw new Refusal(401, 'Bad credentials');
  const repository = found(call.model.repository(call.param('owner'), call.param('repo')));
  return found(canSee(call, repository) ? repository : null);
}

/** Anyone may read a public repository. A private one needs one of the permissions. */
export function readableRepository(call: Call, ...permissions: string[]): RepositoryRecord {
  const repository = visibleRepository(call);
  const isPersonReading = call.caller.kind === 'user' && !permissions.includes('checks');
  if (repository.private && !isPersonReading) requirePermission(call, repository, 'read', ...permissions);
  return repository;
}

export function requirePermission(
  call: Call,
  repository: RepositoryRecord,
  level: 'read' | 'write',
  ...anyOf: string[]
): void {
  if (call.caller.kind === 'user') {
    if (anyOf.includes('checks')) throw new Refusal(403, 'You must authenticate via a GitHub App.');
    requireWrite(call.caller.person, repository);
    return;
  }
  const token = requireToken(call);
  const granted = anyOf.some((name) => grants(token.permissions, name, level));
  if (!granted || !call.model.tokens.covers(token, repository)) throw notAccessible(level, ...anyOf);
}

export function notAccessible(level: string, ...anyOf: string[]): Refusal {
  const headers = { 'x-accepted-github-permissions': anyOf.map((name) => `${name}=${level}`).join('; ') };
  return new Refusal(403, 'Resource not accessible by integration', { headers });
}

/** The issues endpoints serve pull requests too, under the permission for pull requests. */
export function authorizeThread(call: Call, thread: ThreadRecord, level: 'read' | 'write'): ThreadRecord {
  if (level === 'write' || thread.repository.private) {
    requirePermission(call, thread.repository, level, thread.pull ? 'pull_requests' : 'issues');
  }
  return thread;
}

export function threadInPath(call: Call, level: 'read' | 'write'): ThreadRecord {
  return authorizeThread(call, call.model.thread(visibleRepository(call), call.param('number')), level);
}
