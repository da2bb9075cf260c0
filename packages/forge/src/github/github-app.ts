import { App } from '@octokit/app';
import { z } from 'zod';
import { diagnose } from '../common/diagnose.js';
import { idSchema, timeSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { Diagnosis, Forge, ForgeKind } from '../forge.js';
import { idOn, type Repository, remoteIdOf } from '../model.js';
import type { CheckWriter } from '../repository-access.js';
import { CheckRunWriter } from './check-writer.js';
import { clientFor, connectAsUser } from './client.js';
import { Connection } from './connection.js';
import { checkApp } from './diagnose.js';
import { isOfInterest } from './events.js';
import { GitHub } from './github.js';
import type { GitHubError } from './github-error.js';
import { installationsOf } from './installations.js';
import { NO_INSTALLATION, repositorySchema, toRepository } from './schemas.js';
import type { AppSettings } from './settings.js';
import { readWholeList } from './whole-list.js';

const attemptSchema = z.object({
  // These ids outgrow a number.
  id: z.union([z.number(), z.bigint()]).transform(String),
  guid: z.string(),
  event: z.string(),
  action: z.string().nullable(),
  delivered_at: timeSchema,
  status_code: z.number(),
});
const repositoriesSchema = z.object({ repositories: z.array(repositorySchema) }).transform((page) => page.repositories);

export class GitHubApp extends GitHub<AppSettings> implements Forge {
  readonly deliveryLog = this;
  readonly gitAccess = this;
  readonly #app: App;
  readonly #connection: Connection;
  readonly #installations = new Map<number, Connection>();
  #login: string | null = null;

  constructor(kind: ForgeKind, settings: AppSettings, signal: AbortSignal, warn: (message: string) => void) {
    super(kind, settings, signal);
    const { appId, privateKey, apiUrl } = settings;
    const log = { debug: () => {}, info: () => {}, warn, error: warn };
    this.#app = new App({ appId, privateKey, log, Octokit: clientFor(apiUrl, signal) });
    this.#connection = new Connection(this.#app.octokit, 'app');
  }

  async login(): Promise<string> {
    this.#login ??= `${(await this.#connection.request('GET /app', {}, z.object({ slug: z.string() }))).slug}[bot]`;
    return this.#login;
  }

  async *accounts(): AsyncGenerator<{ id: number; owner: string }> {
    for await (const { id, owner } of installationsOf(this.#connection)) yield { id: idOn(this.kind, id), owner };
  }

  async *repositoriesOf(accountId: number): AsyncGenerator<Repository> {
    const listing = this.listingOf(accountId);
    const route = 'GET /installation/repositories';
    for (const one of await readWholeList((page) => listing.get(route, page, repositoriesSchema), { size: 100 })) {
      yield toRepository(one, { forge: this.kind.key, accountId });
    }
  }

  async findRepository(owner: string, repo: string): Promise<Repository | null> {
    const route = 'GET /repos/{owner}/{repo}/installation';
    const installation = await orNull(this.#connection.request(route, { owner, repo }, idSchema), 404);
    return installation && this.readRepository(idOn(this.kind, installation.id), owner, repo);
  }

  checks(repository: Repository): CheckWriter {
    return new CheckRunWriter(this.connectionOf(repository.accountId), repository, this.settings.appId);
  }

  /** Always a new token, good for an hour. */
  async createFetchToken({ id, accountId }: Repository, otherIds: number[]): Promise<string> {
    const fields = {
      installation_id: remoteIdOf(accountId),
      repository_ids: [...new Set([id, ...otherIds])].map(remoteIdOf),
      permissions: { contents: 'read' },
    };
    const route = 'POST /app/installations/{installation_id}/access_tokens';
    return (await this.#connection.request(route, fields, z.object({ token: z.string() }))).token;
  }

  async revokeFetchToken(token: string): Promise<void> {
    const connection = connectAsUser(this.settings.apiUrl, this.signal, token);
    await connection.send('DELETE /installation/token', {}).catch((error: GitHubError) => {
      // It is made with the token itself, so this means that it has ended already.
      if (error.status !== 401) throw error;
    });
  }

  /** GitHub's own filter for failures leaves out those that got no answer, so there is none here. */
  async *attemptsSince(time: number): AsyncGenerator<{ id: string; guid: string; wasAccepted: boolean }> {
    const attempts = this.#connection.list('GET /app/hook/deliveries', {}, attemptSchema);
    for await (const { id, guid, event, action, delivered_at, status_code } of attempts) {
      if (delivered_at < time) return;
      if (isOfInterest(event, action)) yield { id, guid, wasAccepted: status_code >= 200 && status_code < 300 };
    }
  }

  async redeliver(delivery_id: string): Promise<void> {
    const route = 'POST /app/hook/deliveries/{delivery_id}/attempts';
    await orNull(this.#connection.send(route, { delivery_id }), 400, 404, 422);
  }

  diagnose(server: Parameters<Forge['diagnose']>[0]): Promise<Diagnosis[]> {
    const credentials = "PERFBOT_APP_ID, PERFBOT_PRIVATE_KEY_FILE and this machine's clock";
    return diagnose(this, { credentials, address: 'PERFBOT_GITHUB_API_URL' }, (note) =>
      checkApp(this.#connection, this.settings, server, note),
    );
  }

  /** A repository's own webhook names no installation. */
  protected reaches({ accountId }: Repository): boolean {
    return remoteIdOf(accountId) !== NO_INSTALLATION;
  }

  protected connectionOf(id: number): Connection {
    let connection = this.#installations.get(id);
    if (!connection) {
      const octokit = this.#app.getInstallationOctokit(remoteIdOf(id));
      // Its failure is that of each request, and there may be none.
      octokit.catch(() => {});
      connection = new Connection(octokit, 'installation');
      this.#installations.set(id, connection);
    }
    return connection;
  }
}
