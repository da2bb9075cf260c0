import { type AccessGrant, type Forge, ForgeError, fullName } from '@perfbot/forge';
import { listOperatorFiles, operatorFileOf } from '../config/operator-files.js';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';

const MINUTE_MS = 60_000;
/** Webhooks tell of every change. This is for those that never came, and it costs a request a repository. */
const SCAN_INTERVAL_MS = 12 * 60 * MINUTE_MS;
const RETRY_INTERVAL_MS = 30 * MINUTE_MS;

/** Reads configurations that nothing else would, to learn of their schedules. */
export class ScheduleScan extends Loop {
  #accountsDueAt = 0;
  #operatorFilesDueAt = 0;
  /** When each account was last read whole. */
  readonly #scannedAt = new Map<number, number>();
  #operators = new Map<string, string>();

  constructor(
    private readonly context: Context,
    private readonly forge: Forge,
  ) {
    super(() => this.#step(), 1000, context.log);
  }

  async #step(): Promise<void> {
    const now = Date.now();
    if (now >= this.#accountsDueAt) {
      this.#accountsDueAt = now + RETRY_INTERVAL_MS;
      await this.#scanAccounts(now);
    }
    if (now >= this.#operatorFilesDueAt) {
      this.#operatorFilesDueAt = now + MINUTE_MS;
      await this.#readOperatorFiles();
    }
  }

  async #scanAccounts(now: number): Promise<void> {
    const { forges, log } = this.context;
    for await (const { id, owner } of this.forge.accounts()) {
      if (
        !forges.serves({ forge: this.forge.kind.key, owner }) ||
        now - (this.#scannedAt.get(id) ?? 0) < SCAN_INTERVAL_MS
      )
        continue;
      await scanAccount(this.context, this.forge, { accountId: id, repositoryIds: null }).then(
        () => this.#scannedAt.set(id, now),
        (err: unknown) => log.warn({ err, owner }, "An account's schedules couldn't be read, and will be tried again"),
      );
    }
  }

  /** Those that are there, and those that have just gone. */
  async #readOperatorFiles(): Promise<void> {
    const { store, forges, configs } = this.context;
    const { kind, settings } = this.forge;
    if (!settings.configDir) return;
    const operators = await listOperatorFiles(settings.configDir);
    for (const repository of store.repositories.all().filter(({ forge }) => forge === kind.key)) {
      const isConcerned = operatorFileOf(operators, repository) ?? operatorFileOf(this.#operators, repository);
      if (isConcerned && forges.serves(repository)) await configs.recent(repository);
    }
    this.#operators = operators;
  }
}

export async function scanAccount(
  { forges, store, configs, log }: Context,
  forge: Forge,
  { accountId, repositoryIds }: Omit<AccessGrant, 'kind'>,
): Promise<void> {
  for await (const repository of forge.repositoriesOf(accountId)) {
    if (!forges.serves(repository)) return;
    if (repositoryIds && !repositoryIds.includes(repository.id)) continue;
    store.repositories.save(repository);
    await configs.recent(repository).catch((err: unknown) => {
      // One that is blocked or disabled must not hide the rest.
      if (err instanceof ForgeError && err.isTransient) throw err;
      log.warn({ err, repository: fullName(repository) }, "A configuration couldn't be read");
    });
  }
}
