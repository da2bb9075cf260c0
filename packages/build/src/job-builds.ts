import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { JobFailure, StepError } from '@perfbot/contracts';
import { nameFor, removeTree } from '@perfbot/sandbox';
import type { BuildCache } from './build-cache.js';
import type { BuildLog } from './build-log.js';
import type { Build, BuildPlan, SideBuilder } from './side-builder.js';

const MAX_REBUILDS = 2;

/** A build is needed that those in use were not made with. The job must start again, and build them all. */
export class OutdatedBuilds extends Error {}

interface CachedBuild extends Build {
  /** Shared by the builds that one job made. */
  batch: string;
}

/**
 * One job's builds, which must differ by nothing but their commits. A reproducible one can come from the cache at any
 * time. Any other may hold the compiler and the dependencies of its day, so it is used only with the rest of its batch.
 */
export class JobBuilds {
  readonly #builds = new Map<BuildPlan, CachedBuild>();
  readonly #unsaved = new Set<BuildPlan>();
  readonly #keys: string[];
  #batch: string = randomUUID();
  #isBatchCached = false;

  /** `plans` are the sides. `isSecondStart` follows an `OutdatedBuilds`. */
  constructor(
    private readonly plans: BuildPlan[],
    private readonly builder: SideBuilder,
    private readonly cache: BuildCache,
    private readonly log: BuildLog,
    private readonly isSecondStart: boolean,
  ) {
    this.#keys = plans.map((plan) => builder.keyOf(plan));
  }

  /** Takes from the cache as many sides as may be used together. */
  async restore(): Promise<void> {
    const rest: BuildPlan[] = [];
    for (const plan of this.plans) if (!(await this.#restore(plan, this.builder.keyOf(plan)))) rest.push(plan);
    if (rest.length === 0 || this.isSecondStart) return;
    const notes = await Promise.all(rest.map((plan) => this.cache.noteOf<CachedBuild>(this.#batchKey(plan))));
    const batch = notes[0]?.batch;
    if (!batch || notes.some((note) => note?.batch !== batch)) return;
    for (const plan of rest) {
      if (await this.#restore(plan, this.#batchKey(plan), batch)) continue;
      // Another job has just replaced or evicted it.
      for (const one of rest) this.#builds.delete(one);
      return;
    }
    [this.#batch, this.#isBatchCached] = [batch, true];
  }

  /** Leaves the build in the plan's `dir/work`. */
  async provide(plan: BuildPlan): Promise<Build> {
    const isThere =
      this.#builds.has(plan) ||
      (await this.#restore(plan, this.builder.keyOf(plan))) ||
      (await this.#restore(plan, this.#batchKey(plan), this.#batch));
    if (!isThere && this.#isBatchCached) throw new OutdatedBuilds();
    return this.#builds.get(plan) ?? this.#build(plan);
  }

  /**
   * Where two builds have different versions of a package, either a commit asks for that or it was released between
   * their installs. The earlier one is built again: if it then has what it had, nothing has moved.
   */
  async settle(): Promise<void> {
    for (let round = 0; !this.#isBatchCached; round++) {
      const unlocked = [...this.#builds].filter(([, build]) => !build.isReproducible);
      const doubtful = unlocked.filter(([, build], index) =>
        unlocked.slice(index + 1).some(([, later]) => differing(build, later)),
      );
      let moved: string | undefined;
      for (const [plan, before] of doubtful) moved = differing(before, await this.#build(plan)) ?? moved;
      if (!moved) return;
      if (round === MAX_REBUILDS) throw keepsMoving(moved);
    }
  }

  /** As `provide`, for another build of a side, once the first ones are in use and can't be made again. */
  async provideLater(plan: BuildPlan, first: BuildPlan): Promise<void> {
    const [build, earlier] = [await this.provide(plan), this.#builds.get(first)];
    const moved = !build.isReproducible && earlier && differing(build, earlier);
    if (moved) throw this.isSecondStart ? keepsMoving(moved) : new OutdatedBuilds();
  }

  /** Caches the batch. It comes after `settle`, and before anything runs in the builds. */
  async save(): Promise<void> {
    for (const plan of this.#unsaved) await this.#keep(plan, this.#batchKey(plan));
    this.#unsaved.clear();
  }

  #keep(plan: BuildPlan, key: string): Promise<void> {
    return this.cache.keep(key, join(plan.dir, 'work'), this.log.of(plan.side), this.#builds.get(plan));
  }

  #batchKey(plan: BuildPlan): string {
    return nameFor([this.builder.keyOf(plan), this.#keys, this.builder.isRelocatable ? '' : plan.dir]);
  }

  async #restore(plan: BuildPlan, key: string, batch?: string): Promise<boolean> {
    const { side, dir } = plan;
    const isWanted = (note: CachedBuild | null): note is CachedBuild =>
      note !== null && (!batch || note.batch === batch);
    if (!isWanted(await this.cache.noteOf<CachedBuild>(key))) return false;
    await mkdir(dir, { recursive: true });
    await removeTree(join(dir, 'work'));
    if (!(await this.cache.restore(key, join(dir, 'work')))) return false;
    const note = await this.cache.noteOf<CachedBuild>(key);
    if (!isWanted(note)) return false;
    this.#builds.set(plan, note);
    this.log.of(side)(`Using the cached build of ${side.commit}`);
    return true;
  }

  async #build(plan: BuildPlan): Promise<Build> {
    // The map's order is that in which they were built.
    this.#builds.delete(plan);
    const build = { ...(await this.builder.build(plan)), batch: this.#batch };
    this.#builds.set(plan, build);
    if (build.isReproducible) await this.#keep(plan, this.builder.keyOf(plan));
    else this.#unsaved.add(plan);
    return build;
  }
}

/** The name of a package that both have, in different versions. */
function differing({ dependencies: some }: Build, { dependencies: others }: Build): string | undefined {
  return Object.keys(some).find((name) => Object.hasOwn(others, name) && others[name] !== some[name]);
}

function keepsMoving(name: string): JobFailure {
  const message = `The dependency ${name} changes from one install to the next, so the sides can't be given the same. Commit a lock file.`;
  return new JobFailure('build', [], new StepError(message));
}
