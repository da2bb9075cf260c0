import { z } from 'zod';
import { authorizeQuery } from '../common/authorize-query.js';
import { orNull, StatusError } from '../common/status-error.js';
import type { ForgeKind, SignedInUser, SignIn, TokenHolder } from '../forge.js';
import { idOn, type Repository, remoteIdOf } from '../model.js';
import { Connection } from './connection.js';
import { repositorySchema, userSchema } from './schemas.js';
import type { GiteaSettings } from './settings.js';

/** Without it the token could do all that its person can, as it does on Forgejo, which has no such scopes. */
const SCOPE = 'read:user read:repository';
const RENEW_EARLY_MS = 60_000;

const grantSchema = z.object({ access_token: z.string(), refresh_token: z.string(), expires_in: z.number() });

/** A name can pass to another repository, and a team may see a repository but not its code. */
async function mayRead(
  user: Connection,
  { id, owner, name: repo }: Pick<Repository, 'id' | 'owner' | 'name'>,
): Promise<boolean> {
  const found = await orNull(user.request('GET /repos/{owner}/{repo}', { owner, repo }, repositorySchema), 403, 404);
  return found?.id === remoteIdOf(id) && found.permissions.pull;
}

export function tokenHolderOf(user: Connection): TokenHolder {
  return { mayRead: (repository) => mayRead(user, repository) };
}

/** OAuth's flow for a code, with an application that belongs to the bot's account. */
export function signInOf(kind: ForgeKind, settings: GiteaSettings, signal: AbortSignal): SignIn | null {
  if (!settings.signIn) return null;
  const { clientId: client_id, clientSecret: client_secret } = settings.signIn;
  const web = new Connection(settings, signal, undefined, settings.url);

  async function exchange(fields: object): Promise<{ user: Connection; refreshToken: string; dueAt: number }> {
    const route = 'POST /login/oauth/access_token';
    const grant = await web.request(route, { client_id, client_secret, ...fields }, grantSchema);
    const dueAt = Date.now() + grant.expires_in * 1000 - RENEW_EARLY_MS;
    return { user: new Connection(settings, signal, grant.access_token), refreshToken: grant.refresh_token, dueAt };
  }

  return {
    authorizeUrl: (attempt) =>
      `${settings.url}/login/oauth/authorize?${authorizeQuery(client_id, attempt, { response_type: 'code', scope: SCOPE })}`,

    async redeem(code, { callbackUrl: redirect_uri, verifier: code_verifier }): Promise<SignedInUser> {
      let grant = await exchange({ grant_type: 'authorization_code', code, redirect_uri, code_verifier });
      let renewal: Promise<typeof grant> | null = null;

      /** A token lasts an hour, and a session longer. */
      async function current(): Promise<Connection> {
        if (Date.now() < grant.dueAt) return grant.user;
        renewal ??= exchange({ grant_type: 'refresh_token', refresh_token: grant.refreshToken });
        try {
          grant = await renewal;
          return grant.user;
        } catch (error) {
          throw error instanceof StatusError && !error.isTransient ? web.error(error.message, 401) : error;
        } finally {
          renewal = null;
        }
      }

      return {
        login: (await grant.user.request('GET /user', {}, userSchema)).login,
        mayRead: async (repository) => mayRead(await current(), repository),
        async readableIds(accountId) {
          const fields = { uid: remoteIdOf(accountId), exclusive: true, sort: 'id' };
          const ids = new Set<number>();
          for await (const { id, permissions } of (await current()).list('GET /repos/search', fields, repositorySchema))
            if (permissions.pull) ids.add(idOn(kind, id));
          return ids;
        },
      };
    },
  };
}
