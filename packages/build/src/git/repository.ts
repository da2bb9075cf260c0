import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Failure, failureOf, type Side } from '@perfbot/contracts';
import { type Deadline, type HostEnvironment, nameFor, removeTree } from '@perfbot/sandbox';
import type { BuildCache } from '../build-cache.js';
import type { BuildLog } from '../build-log.js';
import { retryOnce } from '../machine-faults.js';
import { checkOut, type Submodule } from './checkout.js';
import { type Git, type GitSource, gitFor } from './git.js';

export interface FetchSettings {
  /** This machine's variables. Git and plain processes get the few that they need. */
  hostEnv: HostEnvironment;
  /** Where submodules may come from, beside the repository's own host. */
  submoduleHosts: string[];
  /** Hosts with private addresses from which data sets and LFS files may come all the same. */
  dataHosts: string[];
  cacheBytes: number;
  limits: { buildSeconds: number };
}

/** Fetches the commits of one job. */
export class GitRepository {
  readonly #failedFetches = new Map<string, Error>();
  readonly #missing = new Map<string, Submodule[]>();

  /** `dir` is the job's folder. */
  constructor(
    readonly source: GitSource,
    readonly dir: string,
    readonly settings: FetchSettings,
    private readonly cache: BuildCache,
    readonly deadline: Deadline,
    readonly log: BuildLog,
  ) {}

  /** Leaves the side's commit in `dir/fetched`, unless it is there. None of its code has run, so it may be read. */
  async checkOut(side: Side, dir: string): Promise<string> {
    const fetched = join(dir, 'fetched');
    if (!existsSync(fetched)) await this.log.step('fetch', [side], () => this.fetchSide(side, fetched));
    return fetched;
  }

  fetchSide(side: Side, dir: string): Promise<void> {
    const log = this.log.of(side);
    log(`Fetching ${side.commit}`);
    return this.fetch(this.source.url, side.commit, dir, log);
  }

  /** From this repository, or from another that its token may read. */
  async fetch(url: string, commit: string, dir: string, log: (line: string) => void): Promise<void> {
    const { source, settings } = this;
    // Were a later try to go well, the job would go on with what it had decided without this commit.
    if (this.#failedFetches.has(commit)) throw this.#failedFetches.get(commit);
    const fetch = async (): Promise<void> => {
      try {
        await mkdir(dir, { recursive: true });
        const signal = this.timeLimit();
        const git = await gitFor(source, settings.hostEnv, signal, url);
        const lfs = { source, tokenFor: url, store: join(this.dir, 'lfs'), hosts: settings.dataHosts, signal };
        const fetcher = { git, lfs, submoduleHosts: settings.submoduleHosts, log };
        this.#missing.set(commit, await checkOut(fetcher, url, commit, dir));
      } catch (error) {
        await removeTree(dir);
        throw error;
      }
    };
    await retryOnce(fetch, { signal: this.deadline.signal, log }).catch((error) => {
      this.#failedFetches.set(commit, error);
      throw error;
    });
  }

  /** Fills a new folder from the cache, or else by `make`. Knowing a key is not enough to read another repository's. */
  async cached(key: unknown, folder: string, make: () => Promise<void>): Promise<void> {
    const name = nameFor([this.source.id, key]);
    await mkdir(dirname(folder), { recursive: true });
    if (await this.cache.restore(name, folder)) return;
    await mkdir(folder);
    await make();
    await this.cache.store(name, folder).catch(() => false);
  }

  /** As `cached`, for a value that JSON can hold. */
  async cachedValue<Value>(key: unknown, make: () => Promise<Value>): Promise<Value> {
    const name = nameFor([this.source.id, 'value', key]);
    const kept = await this.cache.useNote<Value>(name);
    if (kept !== null) return kept;
    const value = await make();
    await this.cache.keepNote(name, this.dir, value);
    return value;
  }

  /** Those that its checkout lacks. */
  missingSubmodules({ commit }: Side): Submodule[] {
    return this.#missing.get(commit) ?? [];
  }

  failureOf(side: Side): Failure | null {
    const error = this.#failedFetches.get(side.commit);
    return error ? failureOf('fetch', [side], error) : null;
  }

  /** For commands that can simply be repeated. Without `url`, it has no token. */
  async git(url?: string): Promise<Git> {
    const source = url ? this.source : { ...this.source, token: undefined };
    const git = await gitFor(source, this.settings.hostEnv, this.timeLimit(), url);
    return (...args) => retryOnce(() => git(...args), { signal: this.deadline.signal, log: this.log.line });
  }

  /** For one download. */
  timeLimit(): AbortSignal {
    return this.deadline.signalWithin(this.settings.limits.buildSeconds);
  }
}
