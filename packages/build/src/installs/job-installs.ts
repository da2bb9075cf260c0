import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { InstallResult } from '@perfbot/harnesses';
import { adoptLinks, copyTree, nameFor, removeTree } from '@perfbot/sandbox';
import type { BuildCache } from '../build-cache.js';
import { tellsOfMachine } from '../machine-faults.js';
import { compare, type Listing, listingOf, mergeInto, movePaths } from './listing.js';

/** How long an install that no lock file fixes goes on serving, before new releases get their turn. */
const UNLOCKED_MS = 24 * 3600_000;
const SPARE_SLOTS = [0, 1, 2, 3];
/** With more, a fresh copy is quicker than a mended one. */
const MOST_MENDED = 50;

export interface Installed extends InstallResult {
  /** Stands for its inputs. */
  key: string;
  /** Stands for this one run of it. */
  id: string;
  madeAt: number;
}

interface Entry extends Installed {
  listing: Listing;
}

/**
 * One job's installs. Each is made once, and cached apart from the builds that use it. A side gets a copy of its own.
 * Plain processes, whose code could alter the cache anyway, hand theirs back at the end, so that the next job has nothing
 * to copy.
 */
export class JobInstalls {
  readonly #entries = new Map<string, Entry>();
  readonly #made = new Set<string>();
  /** By key: what another side would only meet again. */
  readonly #failures = new Map<string, StepError>();
  /** By checkout. */
  readonly #inUse = new Map<string, Entry>();

  /** `dir` is the job's folder. */
  constructor(
    private readonly cache: BuildCache,
    private readonly dir: string,
    private readonly keepsSpares: boolean,
  ) {}

  isFromThisJob = ({ id }: Installed): boolean => this.#made.has(id);

  /**
   * Puts the install of that key into a checkout, but not the one with the id `outdated`. `make` leaves a new one in
   * the `work` of the folder that it is given.
   */
  async provide(
    key: string,
    checkout: string,
    { outdated, log }: { outdated: string | undefined; log: (line: string) => void },
    make: (dir: string) => Promise<InstallResult>,
  ): Promise<Installed> {
    if (this.#failures.has(key)) throw this.#failures.get(key);
    const known = await this.#entryOf(key);
    if (known && known.id !== outdated && (await this.restore(known, [], checkout))) {
      log(
        `Using the packages that were installed ${this.isFromThisJob(known) ? 'for another side' : 'earlier'}, from the same files`,
      );
      return withoutListing(known);
    }
    const dir = this.#newPath();
    const tree = join(dir, 'work');
    try {
      const entry = { ...(await make(dir)), key, id: randomUUID(), madeAt: Date.now(), listing: listingOf(tree) };
      await this.cache.keep(key, tree, log, entry);
      this.#entries.set(key, entry);
      this.#made.add(entry.id);
      await this.#attach(entry, tree, checkout);
      return withoutListing(entry);
    } catch (error) {
      if (error instanceof StepError && !tellsOfMachine(`${error.message}\n${error.excerpt}`))
        this.#failures.set(key, error);
      throw error;
    } finally {
      await removeTree(dir);
    }
  }

  /** Puts that very install into a checkout, without the paths that its build has lost. False where it is gone. */
  async restore({ key, id }: Installed, lost: string[], checkout: string): Promise<boolean> {
    const entry = await this.#entryOf(key);
    const tree = this.#newPath();
    if (entry?.id !== id || !(await this.#copy(entry, tree))) return false;
    for (const path of lost) await removeTree(join(tree, path));
    await this.#attach(entry, tree, checkout);
    return true;
  }

  /** Has the checkout without its install's files for as long as the work takes. No code may be running in it. */
  async without(checkout: string, work: (lost: string[]) => Promise<void>): Promise<void> {
    const entry = this.#inUse.get(checkout);
    if (!entry) return work([]);
    const { kept, lost } = compare(entry.listing, checkout);
    const aside = this.#newPath();
    movePaths(kept, checkout, aside);
    await work(lost).finally(() => mergeInto(aside, checkout));
  }

  /** At the end of the job. What a build or a benchmark has changed in a copy is put right first. */
  async handBack(): Promise<void> {
    if (!this.keepsSpares) return;
    for (const [checkout, entry] of this.#inUse) {
      if (entry.isForOneJob || this.#entries.get(entry.key) !== entry) continue;
      // A copy that is not handed back costs the next job only the time to make one.
      await this.#handBack(entry, checkout).catch(() => {});
    }
    this.#inUse.clear();
  }

  async #handBack({ key, id, listing }: Entry, checkout: string): Promise<void> {
    const { kept, lost } = compare(listing, checkout);
    if (lost.length > MOST_MENDED) return;
    const tree = this.#newPath();
    movePaths(kept, checkout, tree);
    for (const path of lost) {
      await mkdir(dirname(join(tree, path)), { recursive: true });
      await copyTree(join(this.cache.treeOf(key), path), join(tree, path));
    }
    if ((await this.cache.noteOf<Entry>(key))?.id === id) await this.cache.put(spareKeys(id), tree, key);
  }

  async #entryOf(key: string): Promise<Entry | undefined> {
    const cached = this.#entries.has(key) ? null : await this.cache.noteOf<Entry>(key);
    if (cached && !cached.isForOneJob && (cached.isLocked || Date.now() - cached.madeAt < UNLOCKED_MS))
      this.#entries.set(key, cached);
    return this.#entries.get(key);
  }

  async #copy({ key, id }: Entry, tree: string): Promise<boolean> {
    if (this.keepsSpares) for (const spare of spareKeys(id)) if (await this.cache.take(spare, tree, key)) return true;
    // Another job may have replaced it.
    return (await this.cache.restore(key, tree)) && (await this.cache.noteOf<Entry>(key))?.id === id;
  }

  async #attach(entry: Entry, tree: string, checkout: string): Promise<void> {
    mergeInto(tree, checkout);
    await adoptLinks(checkout);
    this.#inUse.set(checkout, entry);
  }

  #newPath(): string {
    return join(this.dir, `install-${randomUUID().slice(0, 8)}`);
  }
}

const spareKeys = (id: string): string[] => SPARE_SLOTS.map((slot) => nameFor(['spare', id, slot]));

const withoutListing = ({ listing, ...installed }: Entry): Installed => installed;
