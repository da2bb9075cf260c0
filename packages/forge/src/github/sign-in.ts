import { z } from 'zod';
import { authorizeQuery } from '../common/authorize-query.js';
import { idSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { ForgeKind, SignIn, TokenHolder } from '../forge.js';
import { idOn, remoteIdOf } from '../model.js';
import { connectAsUser } from './client.js';
import type { Connection } from './connection.js';
import { GitHubError } from './github-error.js';
import { userSchema } from './schemas.js';
import type { CommonSettings } from './settings.js';

// GitHub refuses with status 200.
const grantSchema = z.union([
  z.object({ access_token: z.string() }),
  z.object({ error: z.string(), error_description: z.string().optional() }),
]);

/** Where people sign in: `api.github.com` belongs to `github.com`, and `HOST/api/v3` to `HOST`. */
export function webUrlOf(apiUrl: string): string {
  const api = apiUrl.replace(/\/+$/, '');
  return api.endsWith('/api/v3') ? api.slice(0, -'/api/v3'.length) : api.replace('://api.', '://');
}

/** The App's web flow for a user's token, with PKCE. */
export function signInOf(forge: ForgeKind, { apiUrl, signIn }: CommonSettings, signal: AbortSignal): SignIn | null {
  if (!signIn) return null;
  const { clientId: client_id, clientSecret: client_secret } = signIn;
  return {
    authorizeUrl: (attempt) => `${webUrlOf(apiUrl)}/login/oauth/authorize?${authorizeQuery(client_id, attempt)}`,

    async redeem(code, { callbackUrl: redirect_uri, verifier: code_verifier }) {
      const fields = {
        client_id,
        client_secret,
        code,
        redirect_uri,
        code_verifier,
        headers: { accept: 'application/json' },
      };
      const web = connectAsUser(webUrlOf(apiUrl), signal);
      const grant = await web.request('POST /login/oauth/access_token', fields, grantSchema);
      if ('error' in grant) throw new GitHubError(`GitHub refused: ${grant.error_description ?? grant.error}`, 400);
      const user = connectAsUser(apiUrl, signal, grant.access_token);
      const list = async (installation_id: number): Promise<number[]> => {
        const route = 'GET /user/installations/{installation_id}/repositories';
        const ids = [];
        for await (const { id } of user.list(route, { installation_id }, idSchema, 'repositories'))
          ids.push(idOn(forge, id));
        return ids;
      };
      return {
        ...tokenHolderOf(user),
        login: (await user.request('GET /user', {}, userSchema)).login,
        readableIds: async (accountId) => new Set(await orNull(list(remoteIdOf(accountId)), 403, 404)),
      };
    },
  };
}

const HIDDEN = [403, 404, 409, 451];

export function tokenHolderOf(user: Connection): TokenHolder {
  return {
    // A name can pass to another repository, and a token may see a repository but not its code.
    async mayRead({ id, owner, name: repo }) {
      const found = await orNull(user.request('GET /repos/{owner}/{repo}', { owner, repo }, idSchema), ...HIDDEN);
      if (found?.id !== remoteIdOf(id)) return false;
      return (
        (await orNull(user.send('GET /repos/{owner}/{repo}/commits', { owner, repo, per_page: 1 }), ...HIDDEN)) !== null
      );
    },
  };
}
