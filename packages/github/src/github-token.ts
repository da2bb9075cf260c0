import type { Connection } from './connection.js';
import { GitHub } from './github.js';
import { GitHubError, orNull } from './github-error.js';
import { fullName, NO_INSTALLATION, type Repository } from './model.js';
import { userSchema } from './schemas.js';

export interface TokenSettings {
  token: string;
  /** For workers, which must never get a token that can write. Only private repositories need it. */
  fetchToken: string | null;
  repositories: { owner: string; name: string }[];
}

/** A person's token, which serves the repositories that are listed as if they were one installation. */
export class GitHubToken extends GitHub {
  #login: string | null = null;

  constructor(
    private readonly settings: TokenSettings,
    private readonly connection: Connection,
  ) {
    super();
  }

  /** GitHub lets only Apps make them. */
  checks(): null {
    return null;
  }

  reaches(repository: Pick<Repository, 'owner' | 'name' | 'installationId'>): boolean {
    const name = fullName(repository).toLowerCase();
    const isListed = this.settings.repositories.some((one) => fullName(one).toLowerCase() === name);
    return isListed && repository.installationId === NO_INSTALLATION;
  }

  async *installations(): AsyncGenerator<{ id: number; owner: string }> {
    for (const { owner } of this.settings.repositories.slice(0, 1)) yield { id: NO_INSTALLATION, owner };
  }

  async *repositoriesOf(): AsyncGenerator<Repository> {
    for (const { owner, name } of this.settings.repositories) {
      const repository = await this.findRepository(owner, name);
      if (repository) yield repository;
    }
  }

  async login(): Promise<string> {
    this.#login ??= (await this.connection.request('GET /user', {}, userSchema)).login;
    return this.#login;
  }

  async findRepository(owner: string, name: string): Promise<Repository | null> {
    if (!this.reaches({ owner, name, installationId: NO_INSTALLATION })) return null;
    return orNull(this.readRepository(NO_INSTALLATION, owner, name), 403, 404);
  }

  async createFetchToken({ isPrivate }: Repository): Promise<string> {
    if (!isPrivate) return '';
    if (this.settings.fetchToken !== null) return this.settings.fetchToken;
    throw new GitHubError('A private repository needs PERFBOT_FETCH_TOKEN, a token that can only read its code.', 403);
  }

  protected connectionOf(): Connection {
    return this.connection;
  }
}
