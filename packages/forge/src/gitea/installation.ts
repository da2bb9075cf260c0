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
const createdSchema = applicationSchema.extend({ client_secret: z.string() });

/** What it is called, whose token this is, and the owners of the repositories which that account administers. */
export async function inspectGitea(url: string, token: string, signal: AbortSignal) {
  const connection = new Connection({ url, name: 'Gitea' }, signal, token);
  const { login } = await connection.request('GET /user', {}, userSchema);
  const forgejo = new Connection(connection.site, signal, token, `${url}/api/forgejo/v1`);
  const name = (await orNull(forgejo.send('GET /version'), 403, 404)) ? 'Forgejo' : 'Gitea';
  const administered = await all(connection.list('GET /user/repos', {}, repositorySchema));
  const owners = administered.filter(({ permissions }) => permissions.admin).map(({ owner }) => owner.login);
  return { name, login, owners: [...new Set(owners)] };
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

/** Gives the names of the organisations and repositories that got one. */
export async function installWebhooks(gitea: GiteaForge, serverUrl: string): Promise<string[]> {
  const { connection, kind, settings } = gitea;
  const url = serverUrl + kind.webhookPath;
  const names: string[] = [];
  for await (const account of gitea.accounts()) {
    for (const place of await findHookPlaces(
      connection,
      account,
      await gitea.repositories.ofAccount(account.id),
      url,
    )) {
      await installHook(connection, place, url, settings.webhookSecrets[0] ?? '');
      names.push(place.name);
    }
  }
  return names;
}
