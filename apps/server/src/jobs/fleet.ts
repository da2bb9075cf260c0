import { serves } from '@perfbot/queue';
import type { Worker } from '@perfbot/store';

export interface FleetWorker extends Worker {
  /** It is heard from, and offers can reach it. */
  isPresent: boolean;
}

/** The targets that this installation has. */
export interface Fleet {
  workers: FleetWorker[];
  declared: string[][];
}

export function knownTagSets({ workers, declared }: Fleet): string[][] {
  return [...workers.flatMap((worker) => worker.tagSets), ...declared];
}

export function knownTags(fleet: Fleet): string[] {
  return [...new Set(knownTagSets(fleet).flat())];
}

/** Any worker is a target even before one has connected. */
export function isServed(fleet: Fleet, target: string[]): boolean {
  return target.length === 0 || serves(knownTagSets(fleet), target);
}
