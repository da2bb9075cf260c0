import { type ForgeSettings, isSameName, type Repository, type RepositoryReader } from '@perfbot/forge';
import { deniedTeamMissing } from '../messages/refusals.js';
import { Refusal } from './refusal.js';

/** Throws when the forge can't tell, so that a doubt never lets anyone in. */
export async function mayCommand(
  { allow = [], deny = [] }: Pick<ForgeSettings, 'allow' | 'deny'>,
  reader: RepositoryReader,
  login: string,
): Promise<boolean> {
  const [isDenied, canWrite] = await Promise.all([isListed(deny, reader, login), reader.canWrite(login)]);
  if (isDenied || !(canWrite || (await isListed(allow, reader, login)))) return false;
  const deniedTeams = teamsOf(deny, reader.repository);
  if ((await Promise.all(deniedTeams.map((team) => reader.hasTeam(team)))).includes(false)) {
    throw new Refusal(deniedTeamMissing());
  }
  return true;
}

async function isListed(list: string[], reader: RepositoryReader, login: string): Promise<boolean> {
  if (list.some((entry) => isSameName(entry, login))) return true;
  const teams = teamsOf(list, reader.repository);
  return (await Promise.all(teams.map((team) => reader.isInTeam(team, login)))).includes(true);
}

/** A team counts only in its own organisation's repositories: no other account can see who is in it. */
function teamsOf(list: string[], { owner }: Repository): string[] {
  return list.flatMap((entry) => {
    const [organisation = '', team] = entry.split('/');
    return team && isSameName(organisation, owner) ? [team] : [];
  });
}
