import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import { isSameName } from '../model.js';
import { all, listOf } from './connection.js';
import type { RepositoryClient } from './repository-client.js';

const teamSchema = idSchema.extend({
  name: z.string(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});
type Team = z.infer<typeof teamSchema>;

const administers = ({ permission }: { permission: string }): boolean => ['admin', 'owner'].includes(permission);
const writesCode = ({ units_map }: Team): boolean => /^(write|admin|owner)$/.test(units_map?.['repo.code'] ?? '');

/**
 * A team has a level for each part of a repository, and the one word that is given for a person doesn't follow that of
 * the code. Gitea says `none` of a team that may push, and Forgejo says `write` of one that may only edit issues.
 */
export async function canWrite(client: RepositoryClient, login: string): Promise<boolean> {
  const schema = z.object({ permission: z.string() });
  const grant = await orNull(client.request('GET /collaborators/{login}/permission', { login }, schema), 404);
  if (!grant || administers(grant)) return grant !== null;
  const isWriter = grant.permission === 'write';
  const teams = await decidingTeams(client);
  const misleading = teams.filter((team) => !writesCode(team));
  if (isWriter && !(await isInAny(client, misleading, login))) return true;
  return isInAny(client, teams.filter(writesCode), login);
}

/** Those whose members the bot must be able to see, to tell who may write. A user's repository has none. */
export async function decidingTeams(client: RepositoryClient): Promise<Team[]> {
  const teams = (await orNull(client.request('GET /teams', {}, listOf(teamSchema)), 405)) ?? [];
  return teams.filter((team) => !administers(team) && (writesCode(team) || team.permission === 'write'));
}

export async function isInTeam(client: RepositoryClient, name: string, login: string): Promise<boolean> {
  const team = await findTeam(client, name);
  return team !== null && (await isInAny(client, [team], login));
}

/** Null too for one whose members are hidden from the bot. */
export async function findTeam(client: RepositoryClient, name: string): Promise<Team | null> {
  const listing = client.connection.list('GET /orgs/{org}/teams', { org: client.repository.owner }, teamSchema);
  const team = (await orNull(all(listing), 403, 404))?.find((one) => isSameName(one.name, name));
  return team && (await showsMembers(client, team)) ? team : null;
}

export async function showsMembers({ connection }: RepositoryClient, { id }: Team): Promise<boolean> {
  return (await orNull(connection.send('GET /teams/{id}/members', { id, limit: 1 }), 403, 404)) !== null;
}

export function hiddenTeam({ repository }: RepositoryClient): string {
  return `The bot can't see who is in the teams of ${repository.owner}. Add its account to the team Owners.`;
}

/** Throws where a hidden team leaves it open. Gitea answers for such a team as it does for someone who isn't in it. */
async function isInAny(client: RepositoryClient, teams: Team[], login: string): Promise<boolean> {
  const { connection } = client;
  for (const { id } of teams) {
    if (await orNull(connection.send('GET /teams/{id}/members/{login}', { id, login }), 403, 404)) return true;
  }
  for (const team of teams) if (!(await showsMembers(client, team))) throw connection.error(hiddenTeam(client), 403);
  return false;
}
