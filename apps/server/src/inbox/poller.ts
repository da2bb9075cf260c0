import { decodeEvents, fullName, type GitHubEvent, type Repository } from '@perfbot/github';
import type { Store } from '@perfbot/store';
import { servesOwner } from '../commands/access.js';
import type { Context } from '../context.js';
import { WINDOW_MS } from './delivery-sweep.js';

/** GitHub's lists may lag, and its clock is not ours. */
const OVERLAP_MS = 2 * 60_000;
const LIST_EVERY_MS = 5 * 60_000;

/** Asks GitHub what has happened, and puts it in the inbox as if webhooks had brought it. */
export class Poller {
  #repositories: Repository[] = [];
  #listedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly onDelivery: () => void,
  ) {}

  async step(): Promise<void> {
    if (Date.now() - this.#listedAt > LIST_EVERY_MS) await this.#list();
    for (const repository of this.#repositories) {
      await this.#poll(repository).catch((err: unknown) =>
        this.context.log.warn({ err, repository: fullName(repository) }, "A repository's news couldn't be read"),
      );
    }
  }

  async #list(): Promise<void> {
    const { github, settings, store } = this.context;
    const repositories: Repository[] = [];
    for await (const { id, owner } of github.installations()) {
      if (!servesOwner(settings, { owner }) && !settings.trackingRepository) continue;
      for await (const repository of github.repositoriesOf(id)) repositories.push(repository);
    }
    const tracking = settings.trackingRepository && fullName(settings.trackingRepository).toLowerCase();
    this.#repositories = repositories.filter(
      (one) => servesOwner(settings, one) || fullName(one).toLowerCase() === tracking,
    );
    for (const repository of this.#repositories) store.repositories.save(repository);
    // An operator who has yet to install the App shouldn't have to wait.
    this.#listedAt = this.#repositories.length > 0 ? Date.now() : 0;
  }

  async #poll(repository: Repository): Promise<void> {
    const { github, store } = this.context;
    const [bookmark, now] = [`poll ${repository.id}`, Date.now()];
    const readUntil = store.bookmarks.get(bookmark) ?? now;
    store.bookmarks.set(bookmark, readUntil);
    const since = Math.max(readUntil - OVERLAP_MS, now - WINDOW_MS);
    for await (const { key, event, payload } of github.news(repository).since(since)) {
      const guid = `poll-${repository.id}-${key}`;
      if (store.deliveries.has(guid) || decodeEvents(event, payload).every((one) => isKnown(store, one))) continue;
      store.deliveries.add(guid, event, JSON.stringify(payload), Date.now());
      this.onDelivery();
    }
    store.bookmarks.set(bookmark, now);
  }
}

/** What a webhook has told of must not start again a run that has since been cancelled or superseded. */
function isKnown({ commands, threads, jobs, findings }: Store, event: GitHubEvent): boolean {
  const wasSeen = (repository: Repository, pull: number, head: string): boolean =>
    threads.headSightings(repository.id, pull).at(-1)?.commit === head;
  switch (event.kind) {
    case 'posting':
      return commands.has(event.key);
    case 'head-move':
      return wasSeen(event.repository, event.pull, event.commit);
    case 'pull-change':
      return !event.isClosed && wasSeen(event.repository, event.pull, event.head);
    case 'push':
      return jobs.wasPushed(event.repository.id, event.branch, event.after);
    case 'issue-change':
      return findings.findByIssue(event.repository.id, event.number) === null;
    default:
      return false;
  }
}
