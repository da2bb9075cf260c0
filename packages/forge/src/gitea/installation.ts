// What `perfbot setup` asks of a Gitea, and makes there.
import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import { all, Connection } from './connection.js';
import type { GiteaForge } from './gitea-forge.js';
import { findHookPlaces, installHook } from './hooks.js';
import { repositorySchema, userSchema } from './schemas.js';

const APPLICATIONS = '/user/applications/oauth2';
const applicationSchema = idSchema.extend({ client_id: z.string(), redirect_uris: z.array(z.string()) });
const selfSchema = userSchema.extend({ is_admin: z.boolean() });
const teamSchema = z.object({ permission: z.string(), organization: z.object({ name: z.string() }) });
const createdSchema = applicationSchema.extend({ client_secret: z.string() });

/**
 * What it is called, whose token this is, and whose repositories that account administers. An administrator of the site
 * has everyone's, of which only `named` is given.
 */
export async function inspectGitea(url: string, token: string, named: string | undefined, signal: AbortSignal) {
  const connection = new Connection({ url, name: 'Gitea' }, signal, token);
  const { login, is_admin } = await connection.request('GET /user', {}, selfSchema);
  const forgejo = new Connection(connection.site, signal, token, `${url}/api/forgejo/v1`);
  const name = (await orNull(forgejo.send('GET /version'), 403, 404)) ? 'Forgejo' : 'Gitea';

  const owners = new Set<string>();
  for await (const { owner, permissions } of connection.list('GET /user/repos', {}, repositorySchema))
    if (permissions.admin) owners.add(owner.login);
  // An organisation may have no repository yet.
  for await (const { permission, organization } of connection.list('GET /user/teams', {}, teamSchema))
    if (permission === 'owner') owners.add(organization.name);
  const other =
    is_admin && named && (await orNull(connection.request('GET /users/{named}', { named }, userSchema), 404));
  if (other) owners.add(other.login);
  return { name, login, owners: [...owners] };
}

export async function findApplication(connection: Connection, clientId: string) {
  const applications = await all(connection.list(`GET ${APPLICATIONS}`, {}, applicationSchema));
  return applications.find(({ client_id }) => client_id === clientId);
}

/** Keeps the application of the settings while it leads back to this server. Changing one renews its secret. */
export async function installSignIn(
  { connection, kind, settings: { signIn } }: GiteaForge,
  serverUrl: string,
): Promise<{ clientId: string; clientSecret: string }> {
  const callbackUrl = serverUrl + kind.callbackPath;
  const existing = signIn && (await findApplication(connection, signIn.clientId));
  if (signIn && existing?.redirect_uris.includes(callbackUrl)) return signIn;
  const fields = { name: 'perfbot', confidential_client: true, redirect_uris: [callbackUrl], id: existing?.id };
  const route = existing ? `PATCH ${APPLICATIONS}/{id}` : `POST ${APPLICATIONS}`;
  const { client_id, client_secret } = await connection.request(route, fields, createdSchema);
  return { clientId: client_id, clientSecret: client_secret };
}

/**
 * Gives the names of the organisations and repositories that got one. Those to the server's former address are removed,
 * since that may pass to a stranger.
 */
export async function installWebhooks(gitea: GiteaForge, serverUrl: string, formerUrl = serverUrl): Promise<string[]> {
  const { connection, kind, settings } = gitea;
  const url = serverUrl + kind.webhookPath;
  const names: string[] = [];
  for await (const account of gitea.accounts()) {
    const repositories = await gitea.repositories.ofAccount(account.id);
    for (const place of await findHookPlaces(connection, account, repositories, [url, formerUrl + kind.webhookPath])) {
      await installHook(connection, place, url, settings.webhookSecrets[0] ?? '');
      names.push(place.name);
    }
  }
  return names;
}
