import { diagnose, OPEN_LINKS } from '../common/diagnose.js';
import { orNull } from '../common/status-error.js';
import type { Diagnosis, Forge } from '../forge.js';
import { fullName, idOn, isSameName, type Repository } from '../model.js';
import { connectAsUser } from './client.js';
import type { Connection } from './connection.js';
import { GitHub } from './github.js';
import { GitHubError } from './github-error.js';
import { NO_INSTALLATION, userSchema } from './schemas.js';
import type { TokenSettings } from './settings.js';

/** A person's token, which serves the repositories that are listed as if they were one installation. */
export class GitHubToken extends GitHub<TokenSettings> implements Forge {
  // GitHub keeps check runs, and the log of deliveries, for Apps.
  readonly checks = (): null => null;
  readonly deliveryLog = null;
  readonly gitAccess = this;
  readonly #connection = connectAsUser(this.settings.apiUrl, this.signal, this.settings.token);
  readonly #accountId = idOn(this.kind, NO_INSTALLATION);
  #login: string | null = null;

  async login(): Promise<string> {
    this.#login ??= (await this.#connection.request('GET /user', {}, userSchema)).login;
    return this.#login;
  }

  async *accounts(): AsyncGenerator<{ id: number; owner: string }> {
    for (const { owner } of this.settings.repositories.slice(0, 1)) yield { id: this.#accountId, owner };
  }

  async *repositoriesOf(): AsyncGenerator<Repository> {
    for (const { owner, name } of this.settings.repositories) {
      const repository = await this.findRepository(owner, name);
      if (repository) yield repository;
    }
  }

  async findRepository(owner: string, name: string): Promise<Repository | null> {
    if (!this.reaches({ owner, name, accountId: this.#accountId })) return null;
    return orNull(this.readRepository(this.#accountId, owner, name), 403, 404);
  }

  async createFetchToken({ isPrivate }: Repository): Promise<string> {
    if (!isPrivate) return '';
    if (this.settings.fetchToken) return this.settings.fetchToken;
    throw new GitHubError('A private repository needs PERFBOT_FETCH_TOKEN, a token that can only read its code.', 403);
  }

  /** The operator's token is not perfbot's to end. */
  async revokeFetchToken(): Promise<void> {}

  diagnose(): Promise<Diagnosis[]> {
    return diagnose(this, { credentials: 'PERFBOT_TOKEN', address: 'PERFBOT_GITHUB_API_URL' }, async (note) => {
      const login = await this.login();
      for (const listed of this.settings.repositories) {
        const repository = await this.findRepository(listed.owner, listed.name);
        const fail = (message: string): void => note('failed', `${fullName(listed)}: ${message}`);
        if (!repository) fail("The token can't see it. Give the token that repository.");
        else if (!(await orNull(this.reader(repository).canWrite(login), 403)))
          fail(`${login} needs write access, to learn who else has it.`);
        else await this.createFetchToken(repository).catch((error: Error) => fail(error.message));
        if (repository?.isPrivate)
          note('warning', `${fullName(listed)}: ${OPEN_LINKS} Signing in needs an App: run perfbot setup.`);
      }
    });
  }

  protected reaches(repository: Pick<Repository, 'owner' | 'name' | 'accountId'>): boolean {
    const isListed = this.settings.repositories.some((one) => isSameName(fullName(one), fullName(repository)));
    return isListed && repository.accountId === this.#accountId;
  }

  protected connectionOf(): Connection {
    return this.#connection;
  }
}
