import type { ForgeEvent } from '../events.js';
import type * as forge from '../forge.js';
import type { Repository } from '../model.js';
import type { RepositoryReader, ThreadWriter } from '../repository-access.js';
import { connectAsUser } from './client.js';
import { ConditionalReader } from './conditional-reader.js';
import type { Connection } from './connection.js';
import { decodeEvents } from './events.js';
import { GitHubPoller } from './poller.js';
import { GitHubReader } from './repository-reader.js';
import { repositorySchema, toRepository } from './schemas.js';
import type { CommonSettings } from './settings.js';
import { signInOf, tokenHolderOf } from './sign-in.js';
import { GitHubWriter } from './thread-writer.js';

const PERSONAL_TOKEN = /^(gh[opsu]_[\w.-]+|github_pat_\w+)$/i;
/** As they were until 2021. */
const OLD_TOKEN = /^[\da-f]{40}$/i;

/** What an App and a person's token have in common. An account is an installation of the App. */
export abstract class GitHub<Settings extends CommonSettings> {
  readonly signIn: forge.SignIn | null;
  readonly #listings = new Map<number, ConditionalReader>();

  constructor(
    readonly kind: forge.ForgeKind,
    readonly settings: Settings,
    readonly signal: AbortSignal,
  ) {
    this.signIn = signInOf(kind, settings, signal);
  }

  abstract login(): Promise<string>;
  /** Whether a webhook about it is meant for this identity. */
  protected abstract reaches(repository: Repository): boolean;
  protected abstract connectionOf(accountId: number): Connection;

  reader(repository: Repository): RepositoryReader {
    return new GitHubReader(this.connectionOf(repository.accountId), repository);
  }

  writer(repository: Repository): ThreadWriter {
    return new GitHubWriter(this.connectionOf(repository.accountId), repository, () => this.login());
  }

  poller(repository: Repository): forge.RepositoryPoller {
    return new GitHubPoller(this.connectionOf(repository.accountId), repository);
  }

  /** Only the operator and GitHub have the secret, and a payload is whole. */
  async confirm(delivery: forge.Delivery): Promise<forge.Delivery[]> {
    return [delivery];
  }

  decode({ event, payload }: Omit<forge.Delivery, 'guid'>): ForgeEvent[] {
    const events = decodeEvents(this.kind, event, JSON.parse(payload));
    return events.filter((one) => one.kind === 'access-grant' || this.reaches(one.repository));
  }

  tokenHolder(token: string): ReturnType<forge.Forge['tokenHolder']> {
    const isGuess = OLD_TOKEN.test(token);
    if (!isGuess && !PERSONAL_TOKEN.test(token)) return null;
    return { ...tokenHolderOf(connectAsUser(this.settings.apiUrl, this.signal, token)), isGuess };
  }

  /** For an installation's repositories, which polling lists every few minutes. */
  protected listingOf(accountId: number): ConditionalReader {
    const listing = this.#listings.get(accountId) ?? new ConditionalReader(this.connectionOf(accountId));
    this.#listings.set(accountId, listing);
    return listing;
  }

  protected async readRepository(accountId: number, owner: string, repo: string): Promise<Repository> {
    const listing = this.listingOf(accountId);
    const { value } = await listing.get('GET /repos/{owner}/{repo}', { owner, repo }, repositorySchema);
    return toRepository(value, { forge: this.kind.key, accountId });
  }
}
