import { accountJson } from '../json/account.js';
import { activityJson, fullRepositoryJson } from '../json/repository.js';
import type { Team } from '../model/records.js';
import { roleOf } from '../model/roles.js';
import { grants } from '../model/tokens.js';
import { found } from '../refusal.js';
import type { Role } from '../types.js';
import { notAccessible, readableRepository, requirePermission, requireToken, visibleRepository } from './access.js';
import type { Call, Endpoints } from './endpoint.js';
import { listAnswer, pageAfter, pageOf } from './paging.js';

const permissionOfRole: Record<Role, string> = {
  admin: 'admin',
  maintain: 'write',
  write: 'write',
  triage: 'read',
  read: 'read',
  none: 'none',
};

export const repositoryEndpoints: Endpoints = {
  'GET /repos/:owner/:repo': (call) => ({ body: fullRepositoryJson(call.model, visibleRepository(call)) }),

  'GET /repos/:owner/:repo/collaborators/:login/permission': (call) => {
    const { model, param } = call;
    const repository = visibleRepository(call);
    requirePermission(call, repository, 'read', 'metadata');
    const person = model.person(param('login'));
    const role = roleOf(person, repository);
    const role_name = role === 'none' ? '' : role;
    return {
      body: { permission: permissionOfRole[role], role_name, user: { ...accountJson(model, person), role_name } },
    };
  },

  'GET /repos/:owner/:repo/activity': (call) => {
    const { activity: all } = readableRepository(call, 'contents');
    const { ref } = call.query;
    const matching = all.filter((activity) => !ref || activity.ref === ref || activity.ref === `refs/heads/${ref}`);
    const page = pageAfter(call, matching.reverse(), 'after');
    return listAnswer(page, (activity) => activityJson(call.model, activity));
  },

  'GET /orgs/:org/teams/:slug/members': (call) => {
    const members = [...readableTeam(call).members].filter(([, state]) => state === 'active');
    return listAnswer(pageOf(call, members), ([person]) => accountJson(call.model, person));
  },

  'GET /orgs/:org/teams/:slug/memberships/:login': (call) => {
    const { model, param } = call;
    const team = readableTeam(call);
    const person = model.person(param('login'));
    const url = `${model.apiUrl}/teams/${team.id}/memberships/${encodeURIComponent(person.login)}`;
    return { body: { url, role: 'member', state: found(team.members.get(person)) } };
  },
};

function readableTeam(call: Call): Team {
  const token = requireToken(call);
  const organization = found(call.model.account(call.param('org')));
  if (token.installation.account !== organization || !grants(token.permissions, 'members', 'read')) {
    throw notAccessible('read', 'members');
  }
  return found(organization.teams.get(call.param('slug').toLowerCase()));
}
