import { type Note, OPEN_LINKS } from '../common/diagnose.js';
import { orNull } from '../common/status-error.js';
import type { Forge } from '../forge.js';
import { fullName, isSameName } from '../model.js';
import { all } from './connection.js';
import type { GiteaForge } from './gitea-forge.js';
import { findHookPlaces, isSound } from './hooks.js';
import { findApplication } from './installation.js';
import { decidingTeams, findTeam, hiddenTeam, showsMembers } from './people.js';
import type { Found } from './repositories.js';
import { RepositoryClient } from './repository-client.js';

const SET_UP_AGAIN = 'Run perfbot setup --gitea again.';
const PRIVATE_HOST = /^(localhost$|127\.|10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|\[(::1|f[cd])|[^.[]+$)/;

export async function checkGitea(
  gitea: GiteaForge,
  { publicUrl, isPolling }: Parameters<Forge['diagnose']>[0],
  note: Note,
): Promise<void> {
  const { kind, settings, connection } = gitea;
  const login = await gitea.login();
  const accounts = await all(gitea.accounts());
  for (const owner of settings.owners) {
    const account = accounts.find((one) => isSameName(one.owner, owner));
    const served = account ? (await gitea.repositories.ofAccount(account.id)).filter(({ push }) => push) : [];
    if (!account || served.length === 0) {
      const remedy = 'If there are some, make it an owner, or their administrator.';
      note('failed', `${login} can write to no repository of ${owner}. ${remedy}`);
      continue;
    }
    await checkRights(gitea, served, note);
    const hookUrl = `${publicUrl}${kind.webhookPath}`;
    for (const { name, hooks } of isPolling ? [] : await findHookPlaces(connection, account, served, [hookUrl])) {
      if (hooks.length === 0) note('failed', `${name} has no webhook to ${hookUrl}. ${SET_UP_AGAIN}`);
      else if (!hooks.some(isSound))
        note('failed', `The webhook of ${name} is off, or doesn't send all that is needed. ${SET_UP_AGAIN}`);
    }
  }

  const { hostname } = new URL(publicUrl ?? settings.url);
  if (!isPolling && PRIVATE_HOST.test(hostname))
    note('warning', `${kind.name} sends no webhook to ${hostname} unless ALLOWED_HOST_LIST in its app.ini has it.`);
  const { trackingRepository: tracking, signIn } = settings;
  if (tracking && !(await gitea.findRepository(tracking.owner, tracking.name)))
    note('failed', `${login} can't write to the tracking repository, ${fullName(tracking)}.`);

  const callbackUrl = `${publicUrl}${kind.callbackPath}`;
  if (!signIn) note('warning', `${OPEN_LINKS} ${SET_UP_AGAIN}`);
  // Another account may own the application.
  else if (
    publicUrl &&
    (await findApplication(connection, signIn.clientId))?.redirect_uris.includes(callbackUrl) === false
  )
    note('failed', `Signing in doesn't lead back to ${callbackUrl}. ${SET_UP_AGAIN}`);
}

async function checkRights({ connection, settings }: GiteaForge, served: Found[], note: Note): Promise<void> {
  const clients = served.map(({ repository }) => new RepositoryClient(connection, repository));
  const seen = new Map<number, boolean>();
  for (const [index, client] of clients.entries()) {
    if (!served[index]?.admin)
      note('failed', `${fullName(client.repository)}: the bot must administer it, to learn who may write to it.`);
    for (const team of await decidingTeams(client)) {
      if (!seen.has(team.id)) seen.set(team.id, await showsMembers(client, team));
    }
  }
  const [first] = clients;
  if (!first) return;
  if ([...seen.values()].includes(false)) note('failed', hiddenTeam(first));
  for (const entry of [...(settings.allow ?? []), ...(settings.deny ?? [])]) {
    const [owner = '', team] = entry.split('/');
    if (team && isSameName(owner, first.repository.owner) && !(await findTeam(first, team)))
      note('failed', `The team ${entry} doesn't exist, or the bot can't see who is in it.`);
  }

  // No request lists a token's scopes. These two have no body, so they change nothing, and a missing scope is named.
  for (const route of ['POST /issues', 'POST /branches']) {
    const refusal = await orNull(first.send(route), 404, 422, 423).catch((error: Error) => error);
    if (refusal instanceof Error && /scope/.test(refusal.message)) note('failed', refusal.message);
  }
}
