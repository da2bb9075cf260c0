import { createHash } from 'node:crypto';
import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { Connection } from './connection.js';
import { GitHubError, orNull } from './github-error.js';
import type { Repository } from './model.js';

/** From the App's settings on GitHub. */
export interface ClientCredentials {
  clientId: string;
  clientSecret: string;
}

/** One try at signing in. `state` and `verifier` are random, and known only to the browser that began it. */
export interface SignInAttempt {
  callbackUrl: string;
  state: string;
  verifier: string;
}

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
export class UserAuthorization {
  constructor(
    private readonly client: ClientCredentials,
    private readonly apiUrl: string,
    private readonly fetch: (url: string, init: RequestInit) => Promise<Response>,
  ) {}

  authorizeUrl({ callbackUrl, state, verifier }: SignInAttempt): string {
    const query = new URLSearchParams({
      client_id: this.client.clientId,
      redirect_uri: callbackUrl,
      state,
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
    });
    return `${webUrlOf(this.apiUrl)}/login/oauth/authorize?${query}`;
  }

  async redeem(code: string, { callbackUrl, verifier }: SignInAttempt): Promise<SignedInUser> {
    const fields = {
      client_id: this.client.clientId,
      client_secret: this.client.clientSecret,
      code,
      redirect_uri: callbackUrl,
      code_verifier: verifier,
      headers: { accept: 'application/json' },
    };
    const grant = await this.#connect(webUrlOf(this.apiUrl)).request(
      'POST /login/oauth/access_token',
      fields,
      grantSchema,
    );
    if ('error' in grant) throw new GitHubError(`GitHub refused: ${grant.error_description ?? grant.error}`, 400);
    const connection = this.#connect(this.apiUrl, grant.access_token);
    const { login } = await connection.request('GET /user', {}, z.object({ login: z.string() }));
    return new SignedInUser(login, connection);
  }

  #connect(baseUrl: string, auth?: string): Connection {
    const octokit = new Octokit({ baseUrl, auth, userAgent: 'perfbot', request: { fetch: this.fetch } });
    return new Connection(async () => octokit, 'user');
  }
}

/** Holds a reader's token, and uses it only to ask what it may read. Status 401 means that the token is void. */
export class TokenHolder {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** A name can pass to another repository, and a token may see a repository but not its code. */
  async mayRead({ id, owner, name: repo }: Repository): Promise<boolean> {
    const get = <Schema extends z.ZodType>(
      path: string,
      query: object,
      schema: Schema,
    ): Promise<z.output<Schema> | null> =>
      orNull(
        this.#connection.request(`GET /repos/{owner}/{repo}${path}`, { owner, repo, ...query }, schema),
        403,
        404,
        409,
        451,
      );
    const found = await get('', {}, z.object({ id: z.number() }));
    return found?.id === id && (await get('/commits', { per_page: 1 }, z.unknown())) !== null;
  }
}

export class SignedInUser extends TokenHolder {
  readonly #connection: Connection;

  constructor(
    readonly login: string,
    connection: Connection,
  ) {
    super(connection);
    this.#connection = connection;
  }

  /** The installation's repositories to which the person has been given access. */
  async readableIds(installation_id: number): Promise<Set<number>> {
    const list = async (): Promise<Set<number>> => {
      const route = 'GET /user/installations/{installation_id}/repositories';
      const ids = new Set<number>();
      const all = this.#connection.list(route, { installation_id }, z.object({ id: z.number() }), 'repositories');
      for await (const { id } of all) ids.add(id);
      return ids;
    };
    return (await orNull(list(), 403, 404)) ?? new Set();
  }
}
