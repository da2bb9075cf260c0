import { setImmediate } from 'node:timers/promises';
import {
  type Forge,
  type ForgeError,
  type ForgeEvent,
  fullName,
  type PolledDelivery,
  polledGuid,
  type Repository,
  type RepositoryPoller,
} from '@perfbot/forge';
import type { Context } from '../context.js';
import type { Store } from '../store/index.js';
import { WINDOW_MS } from './redeliver.js';

const LIST_EVERY_MS = 5 * 60_000;
const WARN_EVERY_MS = 3600_000;

const timestampOf = ({ id }: Repository): string => `poll ${id}`;

/** Asks a forge what has happened, and puts it in the inbox as if webhooks had brought it. */
export class Poller {
  /** By repository id, with the one that has waited longest first. */
  readonly #pollers = new Map<number, RepositoryPoller>();
  #listedAt: number | null = null;
  #warnedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly forge: Forge,
    private readonly onDelivery: () => void,
  ) {}

  async step(): Promise<void> {
    const { log } = this.context;
    // An operator who has yet to give the bot a repository shouldn't have to wait.
    if (this.#pollers.size === 0 || Date.now() - (this.#listedAt ?? 0) > LIST_EVERY_MS) {
      await this.#list().catch((err: unknown) => log.warn({ err }, "The accounts couldn't be listed"));
    }
    for (const [id, poller] of [...this.#pollers]) {
      if (poller.refusal) {
        this.#warnOf(poller.refusal);
        continue;
      }
      this.#pollers.delete(id);
      this.#pollers.set(id, poller);
      await this.#poll(poller).catch((err: unknown) => {
        if (poller.refusal) this.#warnOf(poller.refusal);
        else log.warn({ err, repository: fullName(poller.repository) }, "A repository couldn't be polled");
      });
    }
  }

  async #list(): Promise<void> {
    const { forges, log } = this.context;
    const { kind, settings } = this.forge;
    const now = Date.now();
    const tracking = settings.trackingRepository && fullName(settings.trackingRepository).toLowerCase();
    let failures = 0;
    const gone = new Map(this.#pollers);
    for await (const { id, owner } of this.forge.accounts()) {
      if (!forges.serves({ forge: kind.key, owner }) && !tracking) continue;
      try {
        for await (const repository of this.forge.repositoriesOf(id)) {
          if (!forges.serves(repository) && fullName(repository).toLowerCase() !== tracking) continue;
          gone.delete(repository.id);
          // The bot may have been given it just after the last listing.
          this.#follow(repository, this.#listedAt ?? now);
          await setImmediate();
        }
      } catch (err) {
        log.warn({ err, owner }, "An account's repositories couldn't be listed");
        for (const { repository } of gone.values()) if (repository.accountId === id) gone.delete(repository.id);
        failures++;
      }
    }
    for (const id of gone.keys()) this.#pollers.delete(id);
    if (failures === 0) this.#listedAt = now;
  }

  /** One that is new is read from the time `since`. */
  #follow(repository: Repository, since: number): void {
    const { store } = this.context;
    store.transaction(() => {
      store.repositories.save(repository);
      if (store.timestamps.get(timestampOf(repository)) === null) store.timestamps.set(timestampOf(repository), since);
    });
    const poller = this.#pollers.get(repository.id);
    if (poller?.repository.accountId === repository.accountId) poller.repository = repository;
    else this.#pollers.set(repository.id, this.forge.poller(repository));
  }

  async #poll(poller: RepositoryPoller): Promise<void> {
    const { store, log } = this.context;
    const { repository } = poller;
    const guidOf = (key: string): string => polledGuid(repository, key);
    const add = ({ lostText, ...found }: PolledDelivery): void => {
      if (lostText)
        log.info({ url: lostText }, "Passing over a text that may be edited, since its author's own version is lost");
      else if (this.forge.decode(found).every((one) => isKnown(store, one))) return;
      store.deliveries.add(repository.forge, { ...found, guid: guidOf(found.guid) }, Date.now());
      this.onDelivery();
    };
    const since = Math.max(store.timestamps.get(timestampOf(repository)) ?? 0, Date.now() - WINDOW_MS);
    const readUntil = await poller.poll(since, { has: (key) => store.deliveries.has(guidOf(key)), add });
    store.timestamps.set(timestampOf(repository), readUntil);
  }

  #warnOf({ message }: ForgeError): void {
    if (Date.now() - this.#warnedAt < WARN_EVERY_MS) return;
    this.#warnedAt = Date.now();
    this.context.log.warn({ reason: message }, 'Polling slows down, so commands are found later');
  }
}

/** What a webhook has told of must not start again a run that has since been cancelled or superseded. */
function isKnown({ commands, threads, jobs, findings }: Store, event: ForgeEvent): boolean {
  const wasSeen = (repository: Repository, pull: number, head: string): boolean =>
    threads.headSightings(repository.id, pull).at(-1)?.commit === head;
  switch (event.kind) {
    case 'posting':
      return commands.has(event);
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
