import { ForgeError, isSameName, kindOf, type Repository } from '@perfbot/forge';
import { LRUCache } from 'lru-cache';
import type { Context } from '../../context.js';
import type { Run } from '../../store/index.js';
import { HttpError } from '../http-error.js';
import type { Reader } from './readers.js';
import type { Session, Sessions } from './sessions.js';

/** Null where the forge didn't answer. */
type Ids = Set<number> | null;

type Account = Pick<Repository, 'forge' | 'accountId'>;

/** `anonymous` is also a reader whose token is void. `unknown` is where the forge didn't answer. */
export type Permission = 'granted' | 'denied' | 'anonymous' | 'unknown';

/** Each question is asked at most once in a while, however many callers want it. A failure is an answer too. */
type RecentAnswers<Answer> = LRUCache<string, Promise<Answer>, () => Promise<Answer>>;

function recentAnswers<Answer>(seconds: number): RecentAnswers<Answer> {
  // A life of 0 would be for ever.
  const ttl = Math.ceil(seconds * 1000) || 1;
  return new LRUCache({ ttl, ttlAutopurge: true, memoMethod: (_question, _stale, { context: ask }) => ask() });
}

export interface Readable {
  repositories: Repository[];
  /** False when some were left out only because the forge didn't answer. */
  isComplete: boolean;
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
    this.#answers = recentAnswers(context.settings.accessSeconds);
    this.#permissions = recentAnswers(context.settings.accessSeconds);
  }

  /** Those of the stored repositories that are wanted and that the visitor may read. */
  async readable(reader: Reader | null, isWanted: (repository: Repository) => boolean): Promise<Readable> {
    const { store, forges } = this.context;
    const wanted = store.repositories.all().filter((repository) => forges.serves(repository) && isWanted(repository));
    const accounts = new Map(wanted.map((one) => [one.accountId, one])).values();
    const parts = await Promise.all([...accounts].map((account) => this.#ofAccount(reader, account, wanted)));
    return {
      repositories: parts.flatMap(({ repositories }) => repositories),
      isComplete: parts.every(({ isComplete }) => isComplete),
    };
  }

  /** One that is hidden gets the same answer as one that doesn't exist. */
  async require(reader: Reader | null, { owner, name }: { owner: string; name: string }): Promise<Repository> {
    const found = await this.readable(reader, (one) => isSameName(one.owner, owner) && isSameName(one.name, name));
    // A name can pass to another repository. Where two forges have it, it means the one that is first in the list.
    const [repository] = found.repositories.toSorted((a, b) => kindOf(a).number - kindOf(b).number || b.id - a.id);
    if (repository) return repository;
    if (!found.isComplete) throw unanswered(this.context.forges.names);
    throw new HttpError(404, 'There is no such repository here, or it is private and you may not read it.');
  }

  /** Null where the forge didn't say. */
  async isPublic(repository: Repository): Promise<boolean | null> {
    return (await this.#recentPublicIds(repository))?.has(repository.id) ?? null;
  }

  /** What the reader's own token may do. That costs only their rate limit, so it can be asked afresh. */
  permission(reader: Reader | null, repository: Repository, { afresh = false } = {}): Promise<Permission> {
    if (reader?.forge !== repository.forge) return Promise.resolve('anonymous');
    const ask = (): Promise<Permission> =>
      reader.holder.mayRead(repository).then(
        (may) => (may ? 'granted' : 'denied'),
        (error) => this.#failed(reader.session, error),
      );
    return this.#permissions.memo(`${reader.id} ${repository.id}`, { context: ask, forceRefresh: afresh });
  }

  /** What is stored is in each question, so that an answer lasts only until a repository comes or is made private. */
  #questionAbout(accountId: number): string {
    const stored = this.context.store.repositories.all().filter((one) => one.accountId === accountId);
    return `${accountId} ${stored.length} ${stored.filter(({ isPrivate }) => isPrivate).length}`;
  }

  #recentPublicIds(account: Account): Promise<Ids> {
    return this.#answers.memo(this.#questionAbout(account.accountId), { context: () => this.#publicIds(account) });
  }

  async #ofAccount(reader: Reader | null, account: Account, all: Repository[]): Promise<Readable> {
    const wanted = all.filter(({ accountId }) => accountId === account.accountId);
    const publicIds = await this.#recentPublicIds(account);
    const isPublic = (repository: Repository): boolean => publicIds?.has(repository.id) ?? false;
    const others = wanted.filter((repository) => !isPublic(repository));
    const granted = reader?.forge === account.forge ? await this.#grantedIds(reader, account.accountId, others) : null;
    const isShown = (repository: Repository): boolean => isPublic(repository) || (granted?.has(repository.id) ?? false);
    return {
      repositories: wanted
        .filter(isShown)
        .map((repository) => (publicIds ? { ...repository, isPrivate: !isPublic(repository) } : repository)),
      // Not even a fault may betray that a private repository exists.
      isComplete: publicIds !== null || wanted.every((repository) => repository.isPrivate || isShown(repository)),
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
        session.user.readableIds(accountId).catch((error: unknown) => {
          this.#failed(session, error);
          return null;
        });
      return this.#answers.memo(`${this.#questionAbout(accountId)} ${session.id}`, { context: ask });
    }
    const ids = new Set<number>();
    for (const repository of wanted) {
      const permission = await this.permission(reader, repository);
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

export function unanswered(forgeName: string): HttpError {
  return new HttpError(503, `${forgeName} didn't say who may read this repository. Try again soon.`);
}

/** A run from a repository's private days may show another private repository's code, so it stays unlisted. */
export function mayList(run: Run, repository: Repository): boolean {
  return repository.isPrivate || run.plan.suites.every(({ privateSourceId }) => privateSourceId === null);
}
