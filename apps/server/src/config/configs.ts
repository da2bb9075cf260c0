import { Refusal, type RepositoryConfig } from '@perfbot/bot';
import { CONFIG_PATH } from '@perfbot/contracts';
import { fullName, type Repository } from '@perfbot/forge';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Forges } from '../forges.js';
import { inThread } from '../parsing/in-thread.js';
import type { Store } from '../store/index.js';
import { listOperatorFiles, operatorFileOf, readOperatorFile } from './operator-files.js';
import { decodeConfig } from './repository-config.js';

/** A push to the default branch ends a copy's life at once. This is for when its webhook is late. */
const COPY_LIFE_MS = 5 * 60_000;
const MAX_LOGGED_MISTAKES = 20;

/** Each repository's standing configuration: the operator's file, or else the default branch's. */
export class Configs {
  readonly #copies = new LRUCache<number, Promise<RepositoryConfig>>({ ttl: COPY_LIFE_MS, ttlAutopurge: true });

  constructor(
    private readonly log: Logger,
    private readonly store: Store,
    private readonly forges: Forges,
  ) {}

  /** As it is now. Throws a `Refusal` when it is broken. */
  read(repository: Repository): Promise<RepositoryConfig> {
    this.forget(repository);
    return this.#recall(repository);
  }

  /** For every comment and push, so it seldom asks the forge. Null when it is broken. */
  recent(repository: Repository): Promise<RepositoryConfig | null> {
    return this.#recall(repository).catch((error: unknown) => {
      if (error instanceof Refusal) return null;
      throw error;
    });
  }

  forget(repository: Repository): void {
    this.#copies.delete(repository.id);
  }

  /** The name of the operator's file for it. */
  async operatorFile(repository: Repository): Promise<string | undefined> {
    const { configDir } = this.forges.of(repository).settings;
    return configDir ? operatorFileOf(await listOperatorFiles(configDir), repository) : undefined;
  }

  async #recall(repository: Repository): Promise<RepositoryConfig> {
    const { configDir } = this.forges.of(repository).settings;
    const name = await this.operatorFile(repository);
    if (!configDir || !name) return this.#copies.get(repository.id) ?? this.#fetch(repository);
    // Should the operator's file go, the repository's own schedules must be learned again.
    this.forget(repository);
    const read = await decodeConfig({ kind: 'server', name }, await readOperatorFile(configDir, name));
    return this.#noteSchedules(repository, read, () => true);
  }

  #fetch(repository: Repository): Promise<RepositoryConfig> {
    const isLatest = (): boolean => this.#copies.get(repository.id) === copy;
    const drop = (): void => {
      if (isLatest()) this.forget(repository);
    };
    const copy: Promise<RepositoryConfig> = this.forges
      .reader(repository)
      .file(CONFIG_PATH)
      .then((file) => decodeConfig({ kind: 'default-branch' }, file))
      .then((read) => this.#noteSchedules(repository, read, isLatest));
    this.#copies.set(repository.id, copy);
    const warnOf = (mistakes: string[]): void => {
      const details = { repository: fullName(repository), mistakes: mistakes.slice(0, MAX_LOGGED_MISTAKES) };
      if (mistakes.length > 0) this.log.warn(details, 'What is broken in a configuration starts nothing');
    };
    copy.then(
      ({ config }) => warnOf(config.brokenSuites.map(({ mistake }) => mistake)),
      (error: unknown) => (error instanceof Refusal ? warnOf([error.message]) : drop()),
    );
    return copy;
  }

  /** Every reading tells of the schedules, whatever it was made for. */
  async #noteSchedules(
    repository: Repository,
    read: RepositoryConfig,
    isLatest: () => boolean,
  ): Promise<RepositoryConfig> {
    const scheduled = read.config.suites.flatMap(({ name, on }) =>
      on.schedule ? [{ suite: name, lines: on.schedule }] : [],
    );
    const times = await inThread('nextTimes', { schedules: scheduled.map(({ lines }) => lines), after: Date.now() });
    if (!isLatest()) return read;
    const schedules = scheduled.map((one, index) => ({ ...one, dueAt: times[index] ?? 0 }));
    this.store.transaction(() => {
      this.store.repositories.save(repository);
      this.store.schedules.replace(repository.id, schedules);
    });
    return read;
  }
}
