import { diagnose } from '../common/diagnose.js';
import { orNull } from '../common/status-error.js';
import type { ForgeEvent } from '../events.js';
import type * as forge from '../forge.js';
import { idOn, type Repository } from '../model.js';
import type { CheckWriter, RepositoryReader, ThreadWriter } from '../repository-access.js';
import { confirm } from './confirm.js';
import { Connection } from './connection.js';
import { checkGitea } from './diagnose.js';
import { decodeEvents } from './events.js';
import { GiteaRelay } from './git-relay.js';
import type { GiteaForge } from './gitea-forge.js';
import { GiteaPoller } from './poller.js';
import { Repositories } from './repositories.js';
import { GiteaReader } from './repository-reader.js';
import { userSchema } from './schemas.js';
import { type GiteaSettings, tokenSchema } from './settings.js';
import { signInOf, tokenHolderOf } from './sign-in.js';
import { StatusWriter } from './status-writer.js';
import { GiteaWriter } from './thread-writer.js';

/** An ordinary account's token. It serves the owners' repositories to which that account can write. */
export class Gitea implements GiteaForge {
  // The API has no log of deliveries.
  readonly deliveryLog = null;
  readonly connection: Connection;
  readonly repositories: Repositories;
  readonly gitAccess: forge.GitRelay;
  readonly signIn: forge.SignIn | null;
  #login: string | null = null;

  constructor(
    readonly kind: forge.ForgeKind,
    readonly settings: GiteaSettings,
    signal: AbortSignal,
  ) {
    this.connection = new Connection(settings, signal, settings.token);
    this.repositories = new Repositories(kind, this.connection);
    this.gitAccess = new GiteaRelay(this.connection, this.repositories, settings.token);
    this.signIn = signInOf(kind, settings, signal);
  }

  async login(): Promise<string> {
    this.#login ??= (await this.connection.request('GET /user', {}, userSchema)).login;
    return this.#login;
  }

  async *accounts(): AsyncGenerator<{ id: number; owner: string }> {
    const { owners, trackingRepository } = this.settings;
    for (const name of new Set([owners, trackingRepository?.owner ?? []].flat().map((one) => one.toLowerCase()))) {
      const found = await orNull(this.connection.request('GET /users/{name}', { name }, userSchema), 404);
      if (found) yield { id: idOn(this.kind, found.id), owner: found.login };
    }
  }

  async *repositoriesOf(accountId: number): AsyncGenerator<Repository> {
    for (const { repository, push } of await this.repositories.ofAccount(accountId)) if (push) yield repository;
  }

  async findRepository(owner: string, name: string): Promise<Repository | null> {
    const found = await this.repositories.byName(owner, name);
    return found?.push ? found.repository : null;
  }

  reader(repository: Repository): RepositoryReader {
    return new GiteaReader(this.connection, repository, this.repositories);
  }

  writer(repository: Repository): ThreadWriter {
    return new GiteaWriter(this.connection, repository, () => this.login());
  }

  checks(repository: Repository): CheckWriter {
    return new StatusWriter(this.connection, repository);
  }

  poller(repository: Repository): forge.RepositoryPoller {
    return new GiteaPoller(this.connection, repository, () => this.login());
  }

  confirm(delivery: forge.Delivery): Promise<forge.Delivery[]> {
    return confirm(this, delivery);
  }

  decode({ event, payload }: Omit<forge.Delivery, 'guid'>): ForgeEvent[] {
    return decodeEvents(event, JSON.parse(payload));
  }

  tokenHolder(token: string): ReturnType<forge.Forge['tokenHolder']> {
    if (!tokenSchema.safeParse(token).success) return null;
    return { ...tokenHolderOf(new Connection(this.settings, this.connection.signal, token)), isGuess: false };
  }

  diagnose(server: Parameters<forge.Forge['diagnose']>[0]): Promise<forge.Diagnosis[]> {
    const suspects = { credentials: 'PERFBOT_GITEA_TOKEN and its scopes', address: 'PERFBOT_GITEA_URL' };
    return diagnose(this, suspects, (note) => checkGitea(this, server, note));
  }
}
