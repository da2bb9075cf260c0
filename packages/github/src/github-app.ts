import { setMaxListeners } from 'node:events';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { CheckWriter } from './check-writer.js';
import { Connection } from './connection.js';
import { orNull } from './github-error.js';
import type { Repository } from './model.js';
import { RepositoryReader } from './repository-reader.js';
import { repositorySchema, timeSchema, userSchema } from './schemas.js';
import { ThreadWriter } from './thread-writer.js';
import { type ClientCredentials, UserAuthorization } from './user-authorization.js';

const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 20_000;

export interface GitHubSettings {
  /** `https://api.github.com`, or `https://HOST/api/v3` for GitHub Enterprise Server. */
  apiUrl: string;
  appId: number;
  privateKey: string;
}

export interface DeliveryAttempt {
  id: string;
  guid: string;
  event: string;
  action: string | null;
  at: number;
  wasAccepted: boolean;
}

const attemptSchema = z
  .object({
    // These ids outgrow a number.
    id: z.union([z.number(), z.bigint()]).transform(String),
    guid: z.string(),
    event: z.string(),
    action: z.string().nullable(),
    delivered_at: timeSchema,
    status_code: z.number(),
  })
  .transform(
    ({ delivered_at, status_code, ...attempt }): DeliveryAttempt => ({
      ...attempt,
      at: delivered_at,
      wasAccepted: status_code >= 200 && status_code < 300,
    }),
  );

/** An enterprise's account has no login. */
const installationSchema = z.object({
  id: z.number(),
  account: userSchema.partial().nullable(),
  suspended_at: z.string().nullable(),
});

/** The signal ends every request under way. */
export function connectGitHub(
  settings: GitHubSettings,
  signal: AbortSignal,
  warn: (message: string) => void,
): GitHubApp {
  setMaxListeners(0, signal);
  const app = new App({
    appId: settings.appId,
    privateKey: settings.privateKey,
    log: { debug: () => {}, info: () => {}, warn, error: warn },
    Octokit: Octokit.defaults({
      baseUrl: settings.apiUrl,
      userAgent: 'perfbot',
      // Requests for tokens pass here too, which they would not in a hook.
      request: { fetch: (url: string, init: RequestInit) => fetchFromGitHub(url, init, signal) },
    }),
  });
  return new GitHubApp(app, settings.appId, new Connection(async () => app.octokit, 'app'));
}

export function connectSignIn(client: ClientCredentials, apiUrl: string, signal: AbortSignal): UserAuthorization {
  return new UserAuthorization(client, apiUrl, (url, init) => fetchFromGitHub(url, init, signal));
}

async function fetchFromGitHub(url: string, init: RequestInit, signal: AbortSignal): Promise<Response> {
  signal.throwIfAborted();
  const headers = new Headers(init.headers);
  headers.set('x-github-api-version', API_VERSION);
  const request = new AbortController();
  const abort = (): void => request.abort(new Error('it took too long'));
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener('abort', abort);
  try {
    const response = await fetch(url, { ...init, headers, signal: request.signal });
    // The library takes a body that breaks off for an empty one, so it is read here, within the time limit.
    await response.clone().arrayBuffer();
    return response;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

export class GitHubApp {
  readonly #installations = new Map<number, Connection>();
  #login: string | null = null;

  constructor(
    private readonly app: App,
    private readonly appId: number,
    private readonly connection: Connection,
  ) {}

  reader(repository: Repository): RepositoryReader {
    return new RepositoryReader(this.#installation(repository.installationId), repository);
  }

  writer(repository: Repository): ThreadWriter {
    return new ThreadWriter(this.#installation(repository.installationId), repository, () => this.login());
  }

  checks(repository: Repository): CheckWriter {
    return new CheckWriter(this.#installation(repository.installationId), repository, this.appId);
  }

  /** Those that are not suspended. */
  async *installations(): AsyncGenerator<{ id: number; owner: string }> {
    for await (const { id, account, suspended_at } of this.connection.list(
      'GET /app/installations',
      {},
      installationSchema,
    )) {
      if (account?.login && !suspended_at) yield { id, owner: account.login };
    }
  }

  async *repositoriesOf(installationId: number): AsyncGenerator<Repository> {
    const all = this.#installation(installationId).list(
      'GET /installation/repositories',
      {},
      repositorySchema,
      'repositories',
    );
    for await (const repository of all) yield { ...repository, installationId };
  }

  /** The account that the App writes as. */
  async login(): Promise<string> {
    this.#login ??= `${(await this.connection.request('GET /app', {}, z.object({ slug: z.string() }))).slug}[bot]`;
    return this.#login;
  }

  /** Null when the App is not installed there. */
  async findRepository(owner: string, repo: string): Promise<Repository | null> {
    const installation = await orNull(
      this.connection.request('GET /repos/{owner}/{repo}/installation', { owner, repo }, z.object({ id: z.number() })),
      404,
    );
    if (!installation) return null;
    const connection = this.#installation(installation.id);
    const repository = await connection.request('GET /repos/{owner}/{repo}', { owner, repo }, repositorySchema);
    return { ...repository, installationId: installation.id };
  }

  /** Always a new token, good for an hour, that can read these repositories' code and nothing else. */
  async createFetchToken(repository: Repository, otherIds: number[]): Promise<string> {
    const { token } = await this.connection.request(
      'POST /app/installations/{installation_id}/access_tokens',
      {
        installation_id: repository.installationId,
        repository_ids: [...new Set([repository.id, ...otherIds])],
        permissions: { contents: 'read' },
      },
      z.object({ token: z.string() }),
    );
    return token;
  }

  /** Newest first. GitHub's own filter for failures leaves out those that got no answer, so there is none here. */
  deliveryAttempts(): AsyncIterable<DeliveryAttempt> {
    return this.connection.list('GET /app/hook/deliveries', {}, attemptSchema);
  }

  /** Does nothing for a delivery that GitHub holds to be too old. */
  async redeliver(attemptId: string): Promise<void> {
    const route = 'POST /app/hook/deliveries/{delivery_id}/attempts';
    await orNull(this.connection.request(route, { delivery_id: attemptId }, z.unknown()), 400, 404, 422);
  }

  #installation(id: number): Connection {
    let connection = this.#installations.get(id);
    if (!connection) {
      let octokit: Promise<Octokit> | undefined;
      connection = new Connection(() => {
        octokit ??= this.app.getInstallationOctokit(id);
        return octokit;
      }, 'installation');
      this.#installations.set(id, connection);
    }
    return connection;
  }
}
