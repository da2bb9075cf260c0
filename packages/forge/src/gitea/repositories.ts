import { orNull, StatusError } from '../common/status-error.js';
import type { ForgeKind } from '../forge.js';
import { idOn, type Repository, remoteIdOf } from '../model.js';
import { all, Connection, type Fields } from './connection.js';
import { type RepositoryJson, repositorySchema } from './schemas.js';

/** With what the caller may do there. */
export type Found = { repository: Repository } & RepositoryJson['permissions'];

/** The repositories that a token can see, as they are now. An account is a user or an organisation. */
export class Repositories {
  constructor(
    private readonly kind: Pick<ForgeKind, 'key' | 'number'>,
    private readonly connection: Connection,
  ) {}

  byName(owner: string, repo: string): Promise<Found | null> {
    return this.#find('GET /repos/{owner}/{repo}', { owner, repo });
  }

  byId(id: number): Promise<Found | null> {
    return this.#find('GET /repositories/{id}', { id: remoteIdOf(id) });
  }

  async ofAccount(accountId: number): Promise<Found[]> {
    const fields = { uid: remoteIdOf(accountId), exclusive: true, sort: 'id' };
    const listing = all(this.connection.list('GET /repos/search', fields, repositorySchema));
    const [listed, isOpen] = await Promise.all([listing, this.#isOpenToVisitors()]);
    return listed.map((one) => this.#toFound(one, isOpen));
  }

  async #find(route: string, fields: Fields): Promise<Found | null> {
    const found = await orNull(this.connection.request(route, fields, repositorySchema), 404);
    return found && this.#toFound(found, !found.private && (await this.#isOpenToVisitors()));
  }

  /** A Gitea that makes everyone sign in still calls its repositories public. */
  async #isOpenToVisitors(): Promise<boolean> {
    try {
      await new Connection(this.connection.site, this.connection.signal).send('GET /version');
      return true;
    } catch (error) {
      if (error instanceof StatusError && error.reason !== 'unavailable') return false;
      throw error;
    }
  }

  #toFound({ owner, permissions, ...found }: RepositoryJson, isOpen: boolean): Found {
    const repository = {
      id: idOn(this.kind, found.id),
      forge: this.kind.key,
      accountId: idOn(this.kind, owner.id),
      owner: owner.login,
      name: found.name,
      url: found.html_url,
      cloneUrl: found.clone_url,
      defaultBranch: found.default_branch,
      // An owner that is hidden from visitors hides its repositories too.
      isPrivate: found.private || owner.visibility !== 'public' || !isOpen,
    };
    return { repository, ...permissions };
  }
}
