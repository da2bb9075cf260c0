import { accountJson } from '../json/account.js';
import { timestamp } from '../json/fields.js';
import type { Account, RepositoryRecord } from '../model/records.js';
import { found, Refusal } from '../refusal.js';
import { repositoryList } from './app.js';
import type { Call, Endpoints } from './endpoint.js';

/** What the App may ask in the name of someone who has signed in. */
export const userEndpoints: Endpoints = {
  'GET /user': (call) => {
    const since = timestamp(call.model.app.createdAt);
    const unsaid = { name: null, company: null, blog: '', location: null, email: null, hireable: null, bio: null };
    const counts = { public_repos: 0, public_gists: 0, followers: 0, following: 0 };
    const account = accountJson(call.model, requirePerson(call));
    return {
      body: { ...account, ...unsaid, ...counts, user_view_type: 'public', created_at: since, updated_at: since },
    };
  },

  'GET /user/installations/:id/repositories': (call) => {
    const { model } = call;
    const person = requirePerson(call);
    const installation = found([...model.installations.values()].find(({ id }) => String(id) === call.param('id')));
    // That anyone may read a public repository doesn't put it in this list.
    const isGranted = ({ owner, roles }: RepositoryRecord): boolean =>
      owner === person || (roles.get(person) ?? 'none') !== 'none';
    const all = [...installation.repositories].filter(isGranted);
    return repositoryList(call, found(all.length > 0 ? all : null));
  },
};

function requirePerson({ caller }: Call): Account {
  if (caller.kind === 'user') return caller.person;
  if (caller.kind === 'installation') throw new Refusal(403, 'Resource not accessible by integration');
  throw new Refusal(401, 'Requires authentication');
}
