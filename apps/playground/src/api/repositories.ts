import type { Role } from '../contract.js';
import { accountJson } from '../json/account.js';
import { activityJson, fullRepositoryJson } from '../json/repository.js';
import { found } from '../refusal.js';
import type { Team } from '../world/records.js';
import { roleOf } from '../world/roles.js';
import { grants } from '../world/tokens.js';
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
  'GET /repos/:owner/:repo': (call) => ({ body: fullRepositoryJson(call.world, visibleRepository(call)) }),

  'GET /repos/:owner/:repo/collaborators/:login/permission': (call) => {
    const { world, param } = call;
    const repository = visibleRepository(call);
    requirePermission(call, repository, 'read', 'metadata');
    const person = world.person(param('login'));
    const role = roleOf(person, repository);
    const role_name = role === 'none' ? '' : role;
    return {
      body: { permission: permissionOfRole[role], role_name, user: { ...accountJson(world, person), role_name } },
    };
  },

  'GET /repos/:owner/:repo/activity': (call) => {
    const { activity: all } = readableRepository(call, 'contents');
    const { ref } = call.query;
    const matching = all.filter((activity) => !ref || activity.ref === ref || activity.ref === `refs/heads/${ref}`);
    const page = pageAfter(call, matching.reverse(), 'after');
    return listAnswer(page, (activity) => activityJson(call.world, activity));
  },

  'GET /orgs/:org/teams/:slug/members': (call) => {
    const members = [...readableTeam(call).members].filter(([, state]) => state === 'active');
    return listAnswer(pageOf(call, members), ([person]) => accountJson(call.world, person));
  },

  'GET /orgs/:org/teams/:slug/memberships/:login': (call) => {
    const { world, param } = call;
    const team = readableTeam(call);
    const person = world.person(param('login'));
    const url = `${world.apiUrl}/teams/${team.id}/memberships/${encodeURIComponent(person.login)}`;
    return { body: { url, role: 'member', state: found(team.members.get(person)) } };
  },
};

function readableTeam(call: Call): Team {
  const token = requireToken(call);
  const organization = found(call.world.account(call.param('org')));
  if (token.installation.account !== organization || !grants(token.permissions, 'members', 'read')) {
    throw notAccessible('read', 'members');
  }
  return found(organization.teams.get(call.param('slug').toLowerCase()));
}
