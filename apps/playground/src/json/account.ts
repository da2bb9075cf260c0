import type { Model } from '../model/model.js';
import type { Account } from '../model/records.js';
import { type Json, nodeId, urlFields } from './fields.js';

export function accountJson(model: Model, account: Account): Json {
  const login = encodeURIComponent(account.login);
  const url = `${model.apiUrl}/users/${login}`;
  return {
    login: account.login,
    id: account.id,
    node_id: nodeId(account.type, account.id),
    type: account.type,
    site_admin: false,
    gravatar_id: '',
    avatar_url: `${model.url}/-/icon.svg`,
    html_url: `${model.url}/${login}`,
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

export function organizationJson(model: Model, organization: Account): Json {
  const url = `${model.apiUrl}/orgs/${organization.login}`;
  return {
    login: organization.login,
    id: organization.id,
    node_id: nodeId(organization.type, organization.id),
    description: null,
    avatar_url: `${model.url}/-/icon.svg`,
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
