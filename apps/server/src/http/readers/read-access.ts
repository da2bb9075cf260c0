import { GitHubError, type Repository } from '@perfbot/github';
import type { Run } from '@perfbot/store';
import { servesOwner } from '../../commands/access.js';
import type { Context } from '../../context.js';
import { HttpError } from '../http-error.js';
import type { Reader } from './readers.js';
import { RecentAnswers } from './recent-answers.js';
import type { Session, Sessions } from './sessions.js';

/** Null where GitHub didn't answer. */
type Ids = Set<number> | null;

/** `anonymous` is also a reader whose token is void. `unknown` is where GitHub didn't answer. */
export type Permission = 'granted' | 'denied' | 'anonymous' | 'unknown';

export interface Readable {
  repositories: Repository[];
  /** False when some were left out only because GitHub didn't answer. */
  isComplete: boolean;
}

/**
 * Who may see which repository. GitHub is asked even about one that is stored as public, since it may have been made
 * private with no word to us. Without an answer, it stays hidden.
 */
export class ReadAccess {
  readonly #answers: RecentAnswers<Ids>;
  readonly #permissions: RecentAnswers<Permission>;

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {
    this.#answers = new RecentAnswers(context.settings.accessSeconds * 1000);
    this.#permissions = new RecentAnswers(context.settings.accessSeconds * 1000);
  }

  /** Those of the stored repositories that are wanted and that the visitor may read. */
  async readable(reader: Reader | null, isWanted: (repository: Repository) => boolean): Promise<Readable> {
    const { store, settings } = this.context;
    const wanted = store.repositories
      .all()
      .filter((repository) => servesOwner(settings, repository) && isWanted(repository));
    const installations = [...new Set(wanted.map(({ installationId }) => installationId))];
    const parts = await Promise.all(
      installations.map((id) =>
        this.#ofInstallation(
          reader,
          id,
          wanted.filter(({ installationId }) => installationId === id),
        ),
      ),
    );
    return {
      repositories: parts.flatMap(({ repositories }) => repositories),
      isComplete: parts.every(({ isComplete }) => isComplete),
    };
  }

  /** One that is hidden gets the same answer as one that doesn't exist. */
  async require(reader: Reader | null, { owner, name }: { owner: string; name: string }): Promise<Repository> {
    const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
    const found = await this.readable(reader, (one) => isSame(one.owner, owner) && isSame(one.name, name));
    // A name can pass to another repository.
    const repository = found.repositories.toSorted((a, b) => a.id - b.id).at(-1);
    if (repository) return repository;
    if (!found.isComplete) throw unanswered();
    throw new HttpError(404, 'There is no such repository here, or it is private and you may not read it.');
  }

  /** Null where GitHub didn't say. */
  async isPublic({ id, installationId }: Repository): Promise<boolean | null> {
    return (await this.#recentPublicIds(installationId))?.has(id) ?? null;
  }

  /** What the reader's own token may do. That costs only their rate limit, so it can be asked afresh. */
  permission(reader: Reader | null, repository: Repository, { afresh = false } = {}): Promise<Permission> {
    if (!reader) return Promise.resolve('anonymous');
    const question = `${reader.id} ${repository.id}`;
    if (afresh) this.#permissions.forget(question);
    return this.#permissions.get(question, async () => {
      try {
        return (await reader.holder.mayRead(repository)) ? 'granted' : 'denied';
      } catch (error) {
        return this.#failed(reader.session, error);
      }
    });
  }

  /** What is stored is in each question, so that an answer lasts only until a repository comes or is made private. */
  #questionAbout(installationId: number): string {
    const stored = this.context.store.repositories.all().filter((one) => one.installationId === installationId);
    return `${installationId} ${stored.length} ${stored.filter(({ isPrivate }) => isPrivate).length}`;
  }

  #recentPublicIds(installationId: number): Promise<Ids> {
    return this.#answers.get(this.#questionAbout(installationId), () => this.#publicIds(installationId));
  }

  async #ofInstallation(reader: Reader | null, id: number, wanted: Repository[]): Promise<Readable> {
    const publicIds = await this.#recentPublicIds(id);
    const isPublic = (repository: Repository): boolean => publicIds?.has(repository.id) ?? false;
    const others = wanted.filter((repository) => !isPublic(repository));
    const granted = reader && others.length > 0 ? await this.#grantedIds(reader, id, others) : null;
    const isShown = (repository: Repository): boolean => isPublic(repository) || (granted?.has(repository.id) ?? false);
    return {
      repositories: wanted
        .filter(isShown)
        .map((repository) => (publicIds ? { ...repository, isPrivate: !isPublic(repository) } : repository)),
      // Not even a fault may betray that a private repository exists.
      isComplete: publicIds !== null || wanted.every((repository) => repository.isPrivate || isShown(repository)),
    };
  }

  async #publicIds(installationId: number): Promise<Ids> {
    const ids = new Set<number>();
    try {
      for await (const { id, isPrivate } of this.context.github.repositoriesOf(installationId)) {
        if (!isPrivate) ids.add(id);
      }
      return ids;
    } catch (error) {
      // An installation that is gone or suspended has no repositories.
      return error instanceof GitHubError && !error.isTransient ? new Set() : this.#unanswered(error);
    }
  }

  /** GitHub lists an installation's repositories only for a token that signing in gave. */
  async #grantedIds(reader: Reader, installationId: number, wanted: Repository[]): Promise<Ids> {
    const { session } = reader;
    if (session && wanted.length > 1) {
      return this.#answers.get(`${this.#questionAbout(installationId)} ${session.id}`, () =>
        session.user.readableIds(installationId).catch((error: unknown) => {
          this.#failed(session, error);
          return null;
        }),
      );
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
    if (!(error instanceof GitHubError && error.status === 401)) return this.#unanswered(error) ?? 'unknown';
    if (session) this.sessions.end(session);
    return 'anonymous';
  }

  #unanswered(err: unknown): null {
    this.context.log.warn({ err }, "GitHub didn't say who may read a repository, so the pages hide it for now");
    return null;
  }
}

export function unanswered(): HttpError {
  return new HttpError(503, "GitHub didn't say who may read this repository. Try again soon.");
}

/** A run from a repository's private days may show another private repository's code, so it stays unlisted. */
export function mayList(run: Run, repository: Repository): boolean {
  return repository.isPrivate || run.plan.suites.every(({ privateSourceId }) => privateSourceId === null);
}
