import { GitHubError, type Repository } from '@perfbot/github';
import type { Run } from '@perfbot/store';
import { servesOwner } from '../../commands/access.js';
import type { Context } from '../../context.js';
import { HttpError } from '../http-error.js';
import { RecentAnswers } from './recent-answers.js';
import type { Session, Sessions } from './sessions.js';

/** Null where GitHub didn't answer. */
type Ids = Set<number> | null;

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

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {
    this.#answers = new RecentAnswers(context.settings.accessSeconds * 1000);
  }

  /** Those of the stored repositories that are wanted and that the visitor may read. */
  async readable(session: Session | null, isWanted: (repository: Repository) => boolean): Promise<Readable> {
    const { store, settings } = this.context;
    const stored = store.repositories.all();
    const wanted = stored.filter((repository) => servesOwner(settings, repository) && isWanted(repository));
    const installations = [...new Set(wanted.map(({ installationId }) => installationId))];
    const parts = await Promise.all(
      installations.map((id) => {
        const isHere = ({ installationId }: Repository): boolean => installationId === id;
        return this.#ofInstallation(session, id, wanted.filter(isHere), stored.filter(isHere).length);
      }),
    );
    return {
      repositories: parts.flatMap(({ repositories }) => repositories),
      isComplete: parts.every(({ isComplete }) => isComplete),
    };
  }

  /** One that is hidden gets the same answer as one that doesn't exist. */
  async require(session: Session | null, { owner, name }: { owner: string; name: string }): Promise<Repository> {
    const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
    const found = await this.readable(session, (one) => isSame(one.owner, owner) && isSame(one.name, name));
    // A name can pass to another repository.
    const repository = found.repositories.toSorted((a, b) => a.id - b.id).at(-1);
    if (repository) return repository;
    if (!found.isComplete) throw new HttpError(503, "GitHub didn't say who may read this repository. Try again soon.");
    throw new HttpError(404, 'There is no such repository here, or it is private and you may not read it.');
  }

  /** `known` is in each question, so that an answer from before a repository came isn't held against it. */
  async #ofInstallation(session: Session | null, id: number, wanted: Repository[], known: number): Promise<Readable> {
    const publicIds = await this.#answers.get(`${id} ${known}`, () => this.#publicIds(id));
    const isPublic = (repository: Repository): boolean => publicIds?.has(repository.id) ?? false;
    const granted =
      session && !wanted.every(isPublic)
        ? await this.#answers.get(`${id} ${known} ${session.id}`, () => this.#grantedIds(session, id))
        : null;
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

  #grantedIds(session: Session, installationId: number): Promise<Ids> {
    return session.user.readableIds(installationId).catch((error: unknown) => {
      if (!(error instanceof GitHubError && error.status === 401)) return this.#unanswered(error);
      this.sessions.end(session);
      return null;
    });
  }

  #unanswered(err: unknown): null {
    this.context.log.warn({ err }, "GitHub didn't say who may read a repository, so the pages hide it for now");
    return null;
  }
}

/** A run from a repository's private days may show another private repository's code, so it stays unlisted. */
export function mayList(run: Run, repository: Repository): boolean {
  return repository.isPrivate || run.plan.suites.every(({ privateSourceId }) => privateSourceId === null);
}
