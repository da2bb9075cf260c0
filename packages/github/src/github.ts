import type { CheckWriter } from './check-writer.js';
import { ConditionalReader } from './conditional-reader.js';
import type { Connection } from './connection.js';
import type { Repository } from './model.js';
import { NewsReader } from './news-reader.js';
import { RepositoryReader } from './repository-reader.js';
import { repositorySchema } from './schemas.js';
import { ThreadWriter } from './thread-writer.js';

/** The bot's way to GitHub: as an App, or with a person's token. */
export abstract class GitHub {
  readonly #listings = new Map<number, ConditionalReader>();

  reader(repository: Repository): RepositoryReader {
    return new RepositoryReader(this.connectionOf(repository.installationId), repository);
  }

  writer(repository: Repository): ThreadWriter {
    return new ThreadWriter(this.connectionOf(repository.installationId), repository, () => this.login());
  }

  news(repository: Repository): NewsReader {
    return new NewsReader(this.connectionOf(repository.installationId), repository);
  }

  /** Null where there can be no check runs. */
  abstract checks(repository: Repository): CheckWriter | null;
  /** Whether a webhook about it is meant for this identity. */
  abstract reaches(repository: Repository): boolean;
  /** Those that are not suspended. */
  abstract installations(): AsyncIterable<{ id: number; owner: string }>;
  abstract repositoriesOf(installationId: number): AsyncIterable<Repository>;
  /** The account that the bot writes as. */
  abstract login(): Promise<string>;
  /** Null when it is out of reach. */
  abstract findRepository(owner: string, repo: string): Promise<Repository | null>;
  /** A token that can read these repositories' code, and write nothing. It is empty where none is needed. */
  abstract createFetchToken(repository: Repository, otherIds: number[]): Promise<string>;

  protected abstract connectionOf(installationId: number): Connection;

  /** For an installation's repositories, which polling lists every few minutes. */
  protected listingOf(installationId: number): ConditionalReader {
    const listing = this.#listings.get(installationId) ?? new ConditionalReader(this.connectionOf(installationId));
    this.#listings.set(installationId, listing);
    return listing;
  }

  protected async readRepository(installationId: number, owner: string, repo: string): Promise<Repository> {
    const listing = this.listingOf(installationId);
    const { value } = await listing.get('GET /repos/{owner}/{repo}', { owner, repo }, repositorySchema);
    return { ...value, installationId };
  }
}
