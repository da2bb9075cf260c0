import { ForgeError, hasName, meantOf, type Repository, type RepositoryName, readName } from '@perfbot/forge';
import type { Context } from '../../context.js';
import type { Run } from '../../store/index.js';
import { HttpError, Unreachable } from '../http-error.js';
import type { Reader } from './readers.js';
import { RecentAnswers } from './recent-answers.js';
import type { Session, Sessions } from './sessions.js';

/** Null where the forge didn't answer. */
type Ids = Set<number> | null;

type Account = Pick<Repository, 'forge' | 'accountId'>;

/** `anonymous` is also a reader whose token is void. `unknown` is where the forge didn't answer. */
export type Permission = 'granted' | 'denied' | 'anonymous' | 'unknown';

export interface Readable {
  repositories: Repository[];
  /** The keys of the forges for whose silence some were left out. */
  unreachable: string[];
}

/**
 * Who may see which repository. The forge is asked even about one that is stored as public, since it may have been made
 * private with no word to us. Without an answer, it stays hidden.
 */
export class ReadAccess {
  readonly #answers: RecentAnswers<Ids>;
  readonly #permissions: RecentAnswers<Permission>;

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {
    this.#answers = new RecentAnswers<Ids>(context.settings.accessSeconds, null);
    this.#permissions = new RecentAnswers<Permission>(context.settings.accessSeconds, 'unknown');
  }

  /** Those of the stored repositories that are wanted and that the visitor may read. */
  async readable(readers: Reader[], isWanted: (repository: Repository) => boolean): Promise<Readable> {
    const { store, forges } = this.context;
    const wanted = store.repositories.all().filter((repository) => forges.serves(repository) && isWanted(repository));
    const accounts = new Map(wanted.map((one) => [one.accountId, one])).values();
    const parts = await Promise.all([...accounts].map((account) => this.#ofAccount(readers, account, wanted)));
    return {
      repositories: parts.flatMap(({ repositories }) => repositories),
      unreachable: parts.flatMap(({ unreachable }) => unreachable),
    };
  }

  /** One that is hidden gets the same answer as one that doesn't exist. */
  async require(readers: Reader[], given: RepositoryName): Promise<Repository> {
    const { forges, store } = this.context;
    const { repositories, unreachable } = await this.readable(readers, (one) => hasName(one, given));
    const repository = meantOf(repositories);
    // While a forge is silent, the name must not come to mean another forge's repository.
    const order = (key: string): number => forges.all.findIndex(({ kind }) => kind.key === key);
    if (repository && unreachable.every((key) => order(key) >= order(repository.forge))) return repository;

    // A reader's forge is asked about a name that is unknown here too, or its silence would betray those that are known.
    const { forge: key, owner, name } = readName(given);
    const known = store.repositories.all().filter((one) => forges.serves(one) && hasName(one, given));
    for (const { forge } of readers.filter((reader) => (key ?? reader.forge) === reader.forge)) {
      if (known.some((one) => one.forge === forge)) continue;
      if ((await this.permission(readers, { id: -1, forge, owner, name })) === 'unknown') unreachable.push(forge);
    }
    if (unreachable[0]) throw new Unreachable(forges.nameOf({ forge: unreachable[0] }));
    throw new HttpError(
      404,
      'There is no such repository here, or it is private and you may not read it.',
      key ?? undefined,
    );
  }

  /** Null where the forge didn't say. */
  async isPublic(repository: Repository): Promise<boolean | null> {
    return (await this.#recentPublicIds(repository))?.has(repository.id) ?? null;
  }

  /** What the reader's own token may do. That costs only their rate limit, so it can be asked afresh. */
  permission(
    readers: Reader[],
    repository: Pick<Repository, 'id' | 'forge' | 'owner' | 'name'>,
    { afresh = false } = {},
  ): Promise<Permission> {
    const reader = readers.find(({ forge }) => forge === repository.forge);
    if (!reader) return Promise.resolve('anonymous');
    const ask = (): Promise<Permission> =>
      reader.holder.mayRead(repository).then(
        (may) => (may ? 'granted' : 'denied'),
        (error) => this.#failed(reader.session, error),
      );
    return this.#permissions.get(`${reader.id} ${repository.id}`, ask, afresh);
  }

  /** What is stored is in each question, so that an answer lasts only until a repository comes or is made private. */
  #questionAbout(accountId: number): string {
    const stored = this.context.store.repositories.all().filter((one) => one.accountId === accountId);
    return `${accountId} ${stored.length} ${stored.filter(({ isPrivate }) => isPrivate).length}`;
  }

  #recentPublicIds(account: Account): Promise<Ids> {
    return this.#answers.get(this.#questionAbout(account.accountId), () => this.#publicIds(account));
  }

  async #ofAccount(readers: Reader[], account: Account, all: Repository[]): Promise<Readable> {
    const wanted = all.filter(({ accountId }) => accountId === account.accountId);
    const publicIds = await this.#recentPublicIds(account);
    const isPublic = (repository: Repository): boolean => publicIds?.has(repository.id) ?? false;
    const others = wanted.filter((repository) => !isPublic(repository));
    const reader = readers.find(({ forge }) => forge === account.forge);
    const granted = reader ? await this.#grantedIds(reader, account.accountId, others) : new Set();
    const isShown = (repository: Repository): boolean => isPublic(repository) || (granted?.has(repository.id) ?? false);
    // To a visitor, not even a fault may betray that a private repository exists.
    const isSure = publicIds !== null || wanted.every((repository) => repository.isPrivate || isShown(repository));
    return {
      repositories: wanted
        .filter(isShown)
        .map((repository) => (publicIds ? { ...repository, isPrivate: !isPublic(repository) } : repository)),
      unreachable: isSure && granted !== null ? [] : [account.forge],
    };
  }

  async #publicIds(account: Account): Promise<Ids> {
    const ids = new Set<number>();
    try {
      for await (const { id, isPrivate } of this.context.forges.of(account).repositoriesOf(account.accountId)) {
        if (!isPrivate) ids.add(id);
      }
      return ids;
    } catch (error) {
      // An account that is gone or suspended has no repositories.
      return error instanceof ForgeError && !error.isTransient ? new Set() : this.#unanswered(error);
    }
  }

  /** A forge lists an account's repositories only for a token that signing in gave. */
  async #grantedIds(reader: Reader, accountId: number, wanted: Repository[]): Promise<Ids> {
    const { session } = reader;
    if (session && wanted.length > 1) {
      const ask = (): Promise<Ids> =>
        session.user
          .readableIds(accountId)
          .catch((error: unknown) => (this.#failed(session, error) === 'unknown' ? null : new Set<number>()));
      return this.#answers.get(`${this.#questionAbout(accountId)} ${session.id}`, ask);
    }
    const ids = new Set<number>();
    for (const repository of wanted) {
      const permission = await this.permission([reader], repository);
      if (permission === 'unknown') return null;
      if (permission === 'granted') ids.add(repository.id);
      else if (permission !== 'denied') break;
    }
    return ids;
  }

  #failed(session: Session | null, error: unknown): Permission {
    if (!(error instanceof ForgeError && error.reason === 'unauthorized')) return this.#unanswered(error) ?? 'unknown';
    if (session) this.sessions.end(session);
    return 'anonymous';
  }

  #unanswered(err: unknown): null {
    const { log, forges } = this.context;
    log.warn({ err }, `${forges.names} didn't say who may read a repository, so the pages hide it for now`);
    return null;
  }
}

/** A run from a repository's private days may show another private repository's code, so it stays unlisted. */
export function mayList(run: Run, repository: Repository): boolean {
  return repository.isPrivate || run.plan.suites.every(({ privateSourceId }) => privateSourceId === null);
}
