import type { AnswerOf, Counts } from '@perfbot/contracts/launch';
import { sum } from '@perfbot/stats';
import type { Accounts } from './accounts.js';

/** Short enough that both sides meet the same machine, and long enough to dwarf the harness. */
export const SLICE_NS = 3e6;

export interface TimedSlice {
  operations: number;
  operationsPerCall?: number;
  counts?: Counts;
  metrics?: AnswerOf<'timed'>['metrics'];
  wallNs: number;
  setUpNs?: number;
  compiling?: boolean;
  /** Where the system keeps them. */
  accounts?: Accounts;
}

export interface Slice extends TimedSlice {
  costNs: number;
}

/**
 * What the slice would have taken on cores of its own: the time that any of its threads ran or all of them slept,
 * and the work that they went on with after the slice. The time that other programs held the core is left out.
 */
export function costOf({ wallNs, accounts }: TimedSlice): number {
  if (!accounts) return wallNs;
  const { cpuNs, runNs, waitNs, othersWaitNs, backgroundNs, slept } = accounts;
  // Where nothing slept, time that is not accounted for was stolen by the hypervisor.
  const asleepNs = slept ? wallNs - runNs - waitNs : 0;
  const othersBusyNs = cpuNs - runNs + othersWaitNs;
  // On several cores, threads side by side use more CPU time than the clock shows.
  return Math.min(wallNs, cpuNs + Math.max(0, asleepNs - othersBusyNs)) + backgroundNs;
}

/** For threads that run side by side. The accounts can't tell their waits for each other from those for other programs. */
export const wallCostOf = ({ wallNs, accounts }: TimedSlice): number => wallNs + (accounts?.backgroundNs ?? 0);

/** Only the calling thread's part of an empty slice is the harness's. What other threads did is left over from the calls. */
export function splitEmpty(timed: TimedSlice): { empty: Slice; leftOverNs: number } {
  const costNs = Math.max(1, costOf(timed));
  const ownNs = Math.max(1, Math.min(costNs, timed.wallNs, timed.accounts?.runNs || timed.wallNs));
  return { empty: { ...timed, costNs: ownNs }, leftOverNs: costNs - ownNs };
}

/** CPU time of other threads for which the calling one did not wait, as when they compile for it. */
function concurrentNs({ wallNs, accounts }: TimedSlice): number {
  if (!accounts) return 0;
  const { cpuNs, runNs, waitNs, backgroundNs } = accounts;
  return Math.max(0, cpuNs - runNs - Math.max(0, wallNs - runNs - waitNs)) + backgroundNs;
}

export const concurrentShare = (slices: Slice[]): number => sum(slices.map(concurrentNs)) / totalCost(slices);
export const hasChildren = (slices: Slice[]): boolean => slices.some(({ accounts }) => accounts?.hasChildren);
export const perOperation = (slice: Slice): number => slice.costNs / slice.operations;
export const totalCost = (slices: Slice[]): number => sum(slices.map((slice) => slice.costNs));

/** From totals, not a median, so that rare costs such as garbage collection count. */
export function costPerOperation(slices: Slice[]): number {
  return totalCost(slices) / sum(slices.map((slice) => slice.operations));
}
