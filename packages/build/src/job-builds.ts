import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { JobFailure, StepError } from '@perfbot/contracts';
import { nameFor, removeTree } from '@perfbot/sandbox';
import type { BuildCache } from './build-cache.js';
import type { BuildLog } from './build-log.js';
import type { Installed } from './installs/job-installs.js';
import type { Build, BuildPlan, SideBuilder } from './side-builder.js';

const MAX_REBUILDS = 2;

/** A build is needed that those in use were not made with. The job must start again, and build them all. */
export class OutdatedBuilds extends Error {}

type Versions = Build['dependencies'];

interface CachedBuild extends Build {
  /** Shared by the builds that one job made. */
  batch: string;
  /** The paths of its install that it has changed or removed. The others are not cached with it. */
  lost: string[];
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
    for (const plan of this.plans) if (!(await this.#restoreReproducible(plan))) rest.push(plan);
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
      (await this.#restoreReproducible(plan)) ||
      (await this.#restore(plan, this.#batchKey(plan), this.#batch));
    if (!isThere && this.#isBatchCached) throw new OutdatedBuilds();
    return this.#builds.get(plan) ?? this.#build(plan);
  }

  /**
   * Where two builds have different versions of a package, either a commit asks for that or it was released between
   * their installs. The earlier one is built again: if it then has what it had, nothing has moved.
   */
  async settle(): Promise<void> {
    const { installs } = this.builder;
    const key = this.#installsKey();
    const areInstallsSettled = key === null || (await this.cache.noteOf(key)) !== null;
    if (!areInstallsSettled) {
      if (this.#isBatchCached) throw new OutdatedBuilds();
      // An earlier job's install may have the releases and the compiler of its day.
      for (const [plan, { install }] of [...this.#builds])
        if (install && this.#isLoose(install) && !installs.isFromThisJob(install)) await this.#build(plan, install.id);
    }
    const versionsOf = ({ install, dependencies, isReproducible }: Build): Versions => ({
      ...(install && !install.isLocked && !areInstallsSettled && install.dependencies),
      ...(!isReproducible && dependencies),
    });
    for (let round = 0; !this.#isBatchCached; round++) {
      const all = [...this.#builds].sort(([, a], [, b]) => (a.install?.madeAt ?? 0) - (b.install?.madeAt ?? 0));
      const doubtful = all.filter(([, build], index) =>
        all.slice(index + 1).some(([, later]) => differing(versionsOf(build), versionsOf(later))),
      );
      let moved: string | undefined;
      for (const [plan, before] of doubtful) {
        const outdated = areInstallsSettled || before.install?.isLocked ? undefined : before.install?.id;
        moved = differing(versionsOf(before), versionsOf(await this.#build(plan, outdated))) ?? moved;
      }
      if (!moved) break;
      if (round === MAX_REBUILDS) throw keepsMoving(moved);
    }
    refuseUnevenInstalls([...this.#builds.values()].flatMap(({ install }) => install ?? []));
    const settled = areInstallsSettled ? null : this.#installsKey();
    if (settled) await this.cache.keepNote(settled, dirname(this.plans[0]?.dir ?? ''), true);
  }

  get warnings(): string[] {
    return [...this.#builds.values()].flatMap(({ warnings }) => warnings);
  }

  /** As `provide`, for another build of a side, once the first ones are in use and can't be made again. */
  async provideLater(plan: BuildPlan, first: BuildPlan): Promise<void> {
    const [build, earlier] = [await this.provide(plan), this.#builds.get(first)];
    const versionsOf = ({ install, dependencies }: Build): Versions => ({ ...install?.dependencies, ...dependencies });
    const isFixed = build.isReproducible && !(build.install && this.#isLoose(build.install));
    const moved = !isFixed && earlier && differing(versionsOf(build), versionsOf(earlier));
    if (moved) throw this.isSecondStart ? keepsMoving(moved) : new OutdatedBuilds();
  }

  /** Caches the batch. It comes after `settle`, and before anything runs in the builds. */
  async save(): Promise<void> {
    for (const plan of this.#unsaved) await this.#keep(plan, this.#batchKey(plan));
    this.#unsaved.clear();
  }

  #isLoose({ isLocked, ranInstallScripts }: Installed): boolean {
    return !isLocked || (ranInstallScripts && !this.builder.hasImage);
  }

  /** Stands for the installs in use that their files don't fix. Null where the sides share one, or have none. */
  #installsKey(): string | null {
    const ids = [...this.#builds.values()].flatMap(({ install }) =>
      install && this.#isLoose(install) ? install.id : [],
    );
    return new Set(ids).size > 1 ? nameFor(['settled', [...new Set(ids)].sort()]) : null;
  }

  #keep(plan: BuildPlan, key: string): Promise<void> {
    const work = join(plan.dir, 'work');
    return this.builder.installs.without(work, (lost) =>
      this.cache.keep(key, work, this.log.of(plan.side), { ...this.#builds.get(plan), lost }),
    );
  }

  #batchKey(plan: BuildPlan): string {
    return nameFor([this.builder.keyOf(plan), this.#keys, this.builder.hasImage ? '' : plan.dir]);
  }

  #reproducibleKey(plan: BuildPlan, isRelocatable: boolean): string {
    return isRelocatable ? this.builder.keyOf(plan) : nameFor([this.builder.keyOf(plan), plan.dir]);
  }

  async #restoreReproducible(plan: BuildPlan): Promise<boolean> {
    return (
      (await this.#restore(plan, this.#reproducibleKey(plan, true))) ||
      this.#restore(plan, this.#reproducibleKey(plan, false))
    );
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
    if (note.install && !(await this.builder.installs.restore(note.install, note.lost, join(dir, 'work'))))
      return false;
    this.#builds.set(plan, note);
    this.log.of(side)(`Using the cached build of ${side.commit}`);
    return true;
  }

  async #build(plan: BuildPlan, outdated?: string): Promise<Build> {
    // The map's order is that in which they were built.
    this.#builds.delete(plan);
    const build = { ...(await this.builder.build(plan, outdated)), batch: this.#batch, lost: [] };
    this.#builds.set(plan, build);
    if (build.isReproducible) await this.#keep(plan, this.#reproducibleKey(plan, build.isRelocatable));
    else this.#unsaved.add(plan);
    return build;
  }
}

/** The name of a package that both have, in different versions. */
function differing(some: Versions, others: Versions): string | undefined {
  return Object.keys(some).find((name) => Object.hasOwn(others, name) && others[name] !== some[name]);
}

/** A native module that only one side could build may run as slower JavaScript on the other. */
function refuseUnevenInstalls(installs: Installed[]): void {
  for (const { unbuilt, dependencies } of installs) {
    const name = unbuilt.find((one) =>
      installs.some((other) => !other.unbuilt.includes(one) && other.dependencies[one] === dependencies[one]),
    );
    if (!name) continue;
    const message = `The install script of ${name} failed on one side only, so the sides can't be given the same. The log has its output.`;
    throw new JobFailure('build', [], new StepError(message));
  }
}

function keepsMoving(name: string): JobFailure {
  const message = `The dependency ${name} changes from one install to the next, so the sides can't be given the same. Commit a lock file.`;
  return new JobFailure('build', [], new StepError(message));
}
