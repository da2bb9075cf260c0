import type { Account } from '../world/records.js';
import type { World } from '../world/world.js';
import { type Json, nodeId, urlFields } from './fields.js';

export function accountJson(world: World, account: Account): Json {
  const login = encodeURIComponent(account.login);
  const url = `${world.apiUrl}/users/${login}`;
  return {
    login: account.login,
    id: account.id,
    node_id: nodeId(account.type, account.id),
    type: account.type,
    site_admin: false,
    gravatar_id: '',
    avatar_url: `${world.url}/-/icon.svg`,
    html_url: `${world.url}/${login}`,
    url,
    ...urlFields(url, {
      followers: '/followers',
      following: '/following{/other_user}',
      gists: '/gists{/gist_id}',
      starred: '/starred{/owner}{/repo}',
      subscriptions: '/subscriptions',
      organizations: '/orgs',
      repos: '/repos',
      events: '/events{/privacy}',
      received_events: '/received_events',
    }),
  };
}

export function organizationJson(world: World, organization: Account): Json {
  const url = `${world.apiUrl}/orgs/${organization.login}`;
  return {
    login: organization.login,
    id: organization.id,
    node_id: nodeId(organization.type, organization.id),
    description: null,
    avatar_url: `${world.url}/-/icon.svg`,
    url,
    ...urlFields(url, {
      repos: '/repos',
      events: '/events',
      hooks: '/hooks',
      issues: '/issues',
      members: '/members{/member}',
      public_members: '/public_members{/member}',
    }),
  };
}
