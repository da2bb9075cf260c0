// What a runner's readings of the kernel's counters mean. No runner works this out for itself.
import type { Reading, Readings } from '@perfbot/contracts/launch';

/** What the scheduler did with a launch during one slice. */
export interface Accounts {
  /** CPU time of all threads. */
  cpuNs: number;
  /** The time that the calling thread ran, and that it waited for a core. */
  runNs: number;
  waitNs: number;
  othersWaitNs: number;
  /** CPU time of the other threads between the last slice and this one. */
  backgroundNs: number;
  /** Some thread gave up its core of its own accord. */
  slept: boolean;
  hasChildren: boolean;
}

/** Less than this share of a slice off the core is not worth looking into. */
const NOTABLE_SHARE = 0.02;
/** More of the CPU time than a runtime's compiler takes for long. */
const SHARED_WORK = 0.6;
const SLICES_READ_IN_FULL = 3;

const othersCpuNs = ({ cpuNs, runNs }: Reading): number => cpuNs - runNs;

/** Takes the readings of one launch, slice after slice. */
export class AccountKeeper {
  #lastEnd: Reading | null = null;
  /** The first slice shows whether the set-up has left a child process. */
  #slicesToReadInFull = 1;

  /** The costly readings matter only to a benchmark that sleeps, has children, or gives other threads much of its work. */
  get readsAll(): boolean {
    return this.#slicesToReadInFull > 0;
  }

  add(wallNs: number, { start, end, beforeSetUp = start, areSums, hasRunningChild = false }: Readings): Accounts {
    // A thread that ends takes its waits with it.
    const rise = (name: keyof Reading): number => Math.max(0, (end[name] ?? 0) - (start[name] ?? 0));
    const [cpuNs, runNs, waitNs, slept] = [rise('cpuNs'), rise('runNs'), rise('waitNs'), rise('sleeps') > 0];
    const isNotable = (ns: number): boolean => ns > NOTABLE_SHARE * wallNs;
    // A slice that never left the core has lost nothing to a child.
    const hasChildren = isNotable(wallNs - cpuNs) && (hasRunningChild || rise('childFaults') > 0);
    // What other threads do during a set-up or after a clean-up, such as collecting its garbage, is not the benchmark's.
    const backgroundNs = this.#lastEnd && !areSums ? othersCpuNs(beforeSetUp) - othersCpuNs(this.#lastEnd) : 0;
    this.#lastEnd = areSums ? null : end;

    const needsAll =
      hasChildren || (slept && isNotable(wallNs - cpuNs - waitNs)) || cpuNs - runNs > SHARED_WORK * cpuNs;
    this.#slicesToReadInFull = needsAll ? SLICES_READ_IN_FULL : this.#slicesToReadInFull - 1;
    const othersWaitNs = rise('othersWaitNs');
    return { cpuNs, runNs, waitNs, othersWaitNs, backgroundNs: Math.max(0, backgroundNs), slept, hasChildren };
  }
}
