import type { AnswerOf, Counts } from '@perfbot/contracts/launch';
import { sum } from '@perfbot/stats';

/** Short enough that both sides meet the same machine, and long enough to dwarf the harness. */
export const SLICE_NS = 3e6;

export interface Slice {
  operations: number;
  operationsPerCall?: number;
  counts?: Counts;
  wallNs: number;
  costNs: number;
  compiling: boolean;
  /** CPU time of other threads for which the calling one did not wait, as when they compile for it. */
  asideNs: number;
  hasChildren: boolean;
  /** Where the system keeps accounts: CPU time of all threads and of the calling one, and their waits for a core. */
  threads?: { cpuNs: number; runNs: number; waitNs: number };
}

export function toSlice(timed: AnswerOf<'timed'>): Slice {
  const { operations, operationsPerCall, counts, wallNs, compiling, scheduler } = timed;
  return {
    operations,
    operationsPerCall,
    counts,
    wallNs,
    compiling,
    costNs: Math.max(1, costOf(timed)),
    asideNs: asideOf(timed),
    hasChildren: scheduler?.hasChildren ?? false,
    threads: scheduler
      ? { cpuNs: scheduler.cpuNs, runNs: scheduler.runNs, waitNs: scheduler.waitNs + scheduler.othersWaitNs }
      : undefined,
  };
}

/** For threads that run side by side. The accounts can't tell their waits for each other from those for other programs. */
export function toWallSlice(timed: AnswerOf<'timed'>): Slice {
  return { ...toSlice(timed), costNs: Math.max(1, timed.wallNs + (timed.scheduler?.backgroundNs ?? 0)) };
}

/**
 * What the slice would have taken on cores of its own: the time that any of its threads ran or all of them slept,
 * and the work that they went on with after the slice. The time that other programs held the core is left out.
 */
function costOf({ wallNs, scheduler }: AnswerOf<'timed'>): number {
  if (!scheduler) return wallNs;
  const { cpuNs, runNs, waitNs, othersWaitNs, backgroundNs, slept } = scheduler;
  // Where nothing slept, time that is not accounted for was stolen by the hypervisor.
  const asleepNs = slept ? wallNs - runNs - waitNs : 0;
  const othersBusyNs = cpuNs - runNs + othersWaitNs;
  // On several cores, threads side by side use more CPU time than the clock shows.
  return Math.min(wallNs, cpuNs + Math.max(0, asleepNs - othersBusyNs)) + backgroundNs;
}

function asideOf({ wallNs, scheduler }: AnswerOf<'timed'>): number {
  if (!scheduler) return 0;
  const { cpuNs, runNs, waitNs, backgroundNs } = scheduler;
  return Math.max(0, cpuNs - runNs - Math.max(0, wallNs - runNs - waitNs)) + backgroundNs;
}

/** Only the calling thread's part of an empty slice is the harness's. What other threads did is left over from the calls. */
export function splitEmpty(timed: AnswerOf<'timed'>): { empty: Slice; leftOverNs: number } {
  const slice = toSlice(timed);
  const ownNs = Math.max(1, Math.min(slice.costNs, timed.wallNs, timed.scheduler?.runNs || timed.wallNs));
  return { empty: { ...slice, costNs: ownNs }, leftOverNs: slice.costNs - ownNs };
}

export const perOperation = (slice: Slice): number => slice.costNs / slice.operations;
export const totalCost = (slices: Slice[]): number => sum(slices.map((slice) => slice.costNs));

/** From totals, not a median, so that rare costs such as garbage collection count. */
export function costPerOperation(slices: Slice[]): number {
  return totalCost(slices) / sum(slices.map((slice) => slice.operations));
}
