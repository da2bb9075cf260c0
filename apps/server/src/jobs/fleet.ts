import { serves } from '@perfbot/contracts/worker';
import type { Worker } from '../store/index.js';

/** For this long, the targets of a worker that has gone still exist. */
export const WORKER_MEMORY_MS = 7 * 86_400_000;

export interface FleetWorker extends Worker {
  /** It is heard from, and would take an offer. */
  isPresent: boolean;
}

/** The targets that this installation has. */
export interface Fleet {
  workers: FleetWorker[];
  /** The tag sets of workers that have been forgotten. */
  former: string[][];
  declared: string[][];
  /** The tags of the machines that can be made. */
  onDemand: string[][];
}

export function knownTagSets({ workers, former, declared, onDemand }: Fleet): string[][] {
  return [...workers.flatMap((worker) => worker.tagSets), ...former, ...declared, ...onDemand];
}

export function knownTags(fleet: Fleet): string[] {
  return [...new Set(knownTagSets(fleet).flat())];
}

/** Any worker is a target even before one has connected. */
export function isServed(fleet: Fleet, target: string[]): boolean {
  return target.length === 0 || serves(knownTagSets(fleet), target);
}
