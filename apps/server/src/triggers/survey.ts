import { fullName, GitHubError, type Installing } from '@perfbot/github';
import { servesOwner } from '../commands/access.js';
import { heldNameOf, listHeldFiles } from '../config/held-file.js';
import type { Context } from '../context.js';

const MINUTE_MS = 60_000;
/** Webhooks tell of every change. This is for those that never came, and it costs a request a repository. */
const SURVEY_INTERVAL_MS = 12 * 60 * MINUTE_MS;
const RETRY_INTERVAL_MS = 30 * MINUTE_MS;

/** Reads configurations that nothing else would, to learn of their schedules. */
export class Survey {
  #installationsDueAt = 0;
  #heldFilesDueAt = 0;
  /** When each installation was last read whole. */
  readonly #surveyedAt = new Map<number, number>();
  #held = new Map<string, string>();

  constructor(private readonly context: Context) {}

  async step(): Promise<void> {
    const now = Date.now();
    if (now >= this.#installationsDueAt) {
      this.#installationsDueAt = now + RETRY_INTERVAL_MS;
      await this.#readInstallations(now);
    }
    if (now >= this.#heldFilesDueAt) {
      this.#heldFilesDueAt = now + MINUTE_MS;
      await this.#readHeldFiles();
    }
  }

  async #readInstallations(now: number): Promise<void> {
    const { github, settings, log } = this.context;
    for await (const { id, owner } of github.installations()) {
      if (!servesOwner(settings, { owner }) || now - (this.#surveyedAt.get(id) ?? 0) < SURVEY_INTERVAL_MS) continue;
      await readInstallation(this.context, { installationId: id, repositoryIds: null }).then(
        () => this.#surveyedAt.set(id, now),
        (err: unknown) =>
          log.warn({ err, owner }, "An installation's schedules couldn't be read, and will be tried again"),
      );
    }
  }

  /** Those that are there, and those that have just gone. */
  async #readHeldFiles(): Promise<void> {
    const { store, settings, configs } = this.context;
    if (settings.configDir === null) return;
    const held = await listHeldFiles(settings.configDir);
    for (const repository of store.repositories.all()) {
      const isConcerned = heldNameOf(held, repository) ?? heldNameOf(this.#held, repository);
      if (isConcerned && servesOwner(settings, repository)) await configs.recent(repository);
    }
    this.#held = held;
  }
}

export async function readInstallation(
  { github, settings, store, configs, log }: Context,
  { installationId, repositoryIds }: Omit<Installing, 'kind'>,
): Promise<void> {
  for await (const repository of github.repositoriesOf(installationId)) {
    if (!servesOwner(settings, repository)) return;
    if (repositoryIds && !repositoryIds.includes(repository.id)) continue;
    store.repositories.save(repository);
    await configs.recent(repository).catch((err: unknown) => {
      // One that is blocked or disabled must not hide the rest.
      if (err instanceof GitHubError && err.isTransient) throw err;
      log.warn({ err, repository: fullName(repository) }, "A configuration couldn't be read");
    });
  }
}
