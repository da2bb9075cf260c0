import type { App } from '@octokit/app';
import type { Octokit } from '@octokit/core';
import { z } from 'zod';
import { CheckWriter } from './check-writer.js';
import { Connection } from './connection.js';
import { GitHub } from './github.js';
import { orNull } from './github-error.js';
import { NO_INSTALLATION, type Repository } from './model.js';
import { repositorySchema, timeSchema, userSchema } from './schemas.js';
import { readWholeList } from './whole-list.js';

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

const repositoriesSchema = z.object({ repositories: z.array(repositorySchema) }).transform((page) => page.repositories);

const grantsSchema = z.record(z.string(), z.string());

/** An enterprise's account has no login. */
const installationSchema = z.object({
  id: z.number(),
  account: userSchema.partial().nullable(),
  suspended_at: z.string().nullable(),
  permissions: grantsSchema,
});

export class GitHubApp extends GitHub {
  readonly #installations = new Map<number, Connection>();
  #login: string | null = null;

  constructor(
    private readonly app: App,
    private readonly appId: number,
    private readonly connection: Connection,
  ) {
    super();
  }

  /** A repository's own webhook names no installation. */
  reaches({ installationId }: Repository): boolean {
    return installationId !== NO_INSTALLATION;
  }

  checks(repository: Repository): CheckWriter {
    return new CheckWriter(this.connectionOf(repository.installationId), repository, this.appId);
  }

  async *installations(): AsyncGenerator<{
    id: number;
    owner: string;
    isOrganization: boolean;
    permissions: Record<string, string>;
  }> {
    for await (const { id, account, suspended_at, permissions } of this.connection.list(
      'GET /app/installations',
      {},
      installationSchema,
    )) {
      if (account?.login && !suspended_at)
        yield { id, owner: account.login, isOrganization: account.type === 'Organization', permissions };
    }
  }

  async *repositoriesOf(installationId: number): AsyncGenerator<Repository> {
    const listing = this.listingOf(installationId);
    const all = await readWholeList(
      (position) => listing.get('GET /installation/repositories', position, repositoriesSchema),
      { size: 100 },
    );
    for (const repository of all) yield { ...repository, installationId };
  }

  async login(): Promise<string> {
    this.#login ??= `${(await this.connection.request('GET /app', {}, z.object({ slug: z.string() }))).slug}[bot]`;
    return this.#login;
  }

  async findRepository(owner: string, repo: string): Promise<Repository | null> {
    const installation = await orNull(
      this.connection.request('GET /repos/{owner}/{repo}/installation', { owner, repo }, z.object({ id: z.number() })),
      404,
    );
    return installation && this.readRepository(installation.id, owner, repo);
  }

  /** What the App may do and hears of, and where its webhooks go. */
  async describe(): Promise<{
    url: string;
    permissions: Record<string, string>;
    events: string[];
    webhookUrl: string;
  }> {
    const schema = z.object({ html_url: z.string(), permissions: grantsSchema, events: z.array(z.string()) });
    const { html_url: url, ...app } = await this.connection.request('GET /app', {}, schema);
    const hook = this.connection.request('GET /app/hook/config', {}, z.object({ url: z.string().nullish() }));
    return { url, ...app, webhookUrl: (await orNull(hook, 404))?.url ?? '' };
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

  protected connectionOf(id: number): Connection {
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
