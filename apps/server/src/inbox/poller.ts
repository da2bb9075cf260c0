import { setImmediate } from 'node:timers/promises';
import {
  decodeEvents,
  fullName,
  type GitHubError,
  type GitHubEvent,
  type News,
  type NewsReader,
  type Repository,
} from '@perfbot/github';
import type { Store } from '@perfbot/store';
import { servesOwner } from '../commands/access.js';
import type { Context } from '../context.js';
import { WINDOW_MS } from './delivery-sweep.js';

const LIST_EVERY_MS = 5 * 60_000;
const WARN_EVERY_MS = 3600_000;

const bookmarkOf = ({ id }: Repository): string => `poll ${id}`;

/** Asks GitHub what has happened, and puts it in the inbox as if webhooks had brought it. */
export class Poller {
  /** By repository id, with the one that has waited longest first. */
  readonly #readers = new Map<number, NewsReader>();
  #listedAt: number | null = null;
  #warnedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly onDelivery: () => void,
  ) {}

  async step(): Promise<void> {
    const { log } = this.context;
    // An operator who has yet to install the App shouldn't have to wait.
    if (this.#readers.size === 0 || Date.now() - (this.#listedAt ?? 0) > LIST_EVERY_MS) {
      await this.#list().catch((err: unknown) => log.warn({ err }, "The installations couldn't be listed"));
    }
    for (const [id, reader] of [...this.#readers]) {
      if (reader.refusal) {
        this.#warnOf(reader.refusal);
        continue;
      }
      this.#readers.delete(id);
      this.#readers.set(id, reader);
      await this.#poll(reader).catch((err: unknown) => {
        if (reader.refusal) this.#warnOf(reader.refusal);
        else log.warn({ err, repository: fullName(reader.repository) }, "A repository's news couldn't be read");
      });
    }
  }

  async #list(): Promise<void> {
    const { github, settings, log } = this.context;
    const now = Date.now();
    const tracking = settings.trackingRepository && fullName(settings.trackingRepository).toLowerCase();
    let failures = 0;
    const gone = new Map(this.#readers);
    for await (const { id, owner } of github.installations()) {
      if (!servesOwner(settings, { owner }) && !tracking) continue;
      try {
        for await (const repository of github.repositoriesOf(id)) {
          if (!servesOwner(settings, repository) && fullName(repository).toLowerCase() !== tracking) continue;
          gone.delete(repository.id);
          // The App may have been installed on it just after the last listing.
          this.#follow(repository, this.#listedAt ?? now);
          await setImmediate();
        }
      } catch (err) {
        log.warn({ err, owner }, "An installation's repositories couldn't be listed");
        for (const { repository } of gone.values()) if (repository.installationId === id) gone.delete(repository.id);
        failures++;
      }
    }
    for (const id of gone.keys()) this.#readers.delete(id);
    if (failures === 0) this.#listedAt = now;
  }

  /** One that is new is read from the time `since`. */
  #follow(repository: Repository, since: number): void {
    const { github, store } = this.context;
    store.transaction(() => {
      store.repositories.save(repository);
      if (store.bookmarks.get(bookmarkOf(repository)) === null) store.bookmarks.set(bookmarkOf(repository), since);
    });
    const reader = this.#readers.get(repository.id);
    if (reader?.repository.installationId === repository.installationId) reader.repository = repository;
    else this.#readers.set(repository.id, github.news(repository));
  }

  async #poll(reader: NewsReader): Promise<void> {
    const { store, log } = this.context;
    const { repository } = reader;
    const guidOf = (key: string): string => `poll-${repository.id}-${key}`;
    const add = ({ key, event, payload, lostText }: News): void => {
      if (lostText) log.info({ url: lostText }, "Passing over an edited text, since its author's own version is lost");
      else if (decodeEvents(event, payload).every((one) => isKnown(store, one))) return;
      store.deliveries.add(guidOf(key), event, JSON.stringify(payload), Date.now());
      this.onDelivery();
    };
    const since = Math.max(store.bookmarks.get(bookmarkOf(repository)) ?? 0, Date.now() - WINDOW_MS);
    const readUntil = await reader.poll(since, { has: (key) => store.deliveries.has(guidOf(key)), add });
    store.bookmarks.set(bookmarkOf(repository), readUntil);
  }

  #warnOf({ message }: GitHubError): void {
    if (Date.now() - this.#warnedAt < WARN_EVERY_MS) return;
    this.#warnedAt = Date.now();
    this.context.log.warn({ reason: message }, 'Polling slows down, so commands are found later');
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
