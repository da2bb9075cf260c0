import { accountJson } from '../json/account.js';
import { repositoryJson } from '../json/repository.js';
import { found, Refusal } from '../refusal.js';
import type { Account, RepositoryRecord } from '../world/records.js';
import type { Call, Endpoints } from './endpoint.js';
import { pageOf } from './paging.js';

/** What the App may ask in the name of someone who has signed in. */
export const userEndpoints: Endpoints = {
  'GET /user': (call) => {
    const since = call.world.app.createdAt.toISOString().replace(/\.\d+/, '');
    const unsaid = { name: null, company: null, blog: '', location: null, email: null, hireable: null, bio: null };
    const counts = { public_repos: 0, public_gists: 0, followers: 0, following: 0 };
    const account = accountJson(call.world, requirePerson(call));
    return {
      body: { ...account, ...unsaid, ...counts, user_view_type: 'public', created_at: since, updated_at: since },
    };
  },

  'GET /user/installations/:id/repositories': (call) => {
    const { world } = call;
    const person = requirePerson(call);
    const installation = found([...world.installations.values()].find(({ id }) => String(id) === call.param('id')));
    // That anyone may read a public repository doesn't put it in this list.
    const isGranted = ({ owner, roles }: RepositoryRecord): boolean =>
      owner === person || (roles.get(person) ?? 'none') !== 'none';
    const all = [...installation.repositories].filter(isGranted);
    const { items, headers } = pageOf(call, found(all.length > 0 ? all : null));
    const repositories = items.map((repository) => repositoryJson(world, repository));
    return { headers, body: { total_count: all.length, repository_selection: 'selected', repositories } };
  },
};

function requirePerson({ caller }: Call): Account {
  if (caller.kind === 'user') return caller.person;
  if (caller.kind === 'installation') throw new Refusal(403, 'Resource not accessible by integration');
  throw new Refusal(401, 'Requires authentication');
}
