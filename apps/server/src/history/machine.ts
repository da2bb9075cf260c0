import { ARCHITECTURES, SYSTEMS } from '@perfbot/command';
import { serves } from '@perfbot/contracts/worker';
import type { Job, Store } from '../store/index.js';

/** The kind of machine that ran a job, as a target: its worker's system and architecture, and all else that it asked for. */
export function machineOf({ jobs }: Store, { id, target }: Job): string[] {
  const tags = jobs.workerTagSets(id).find((set) => serves([set], target)) ?? [];
  const among = (kind: readonly string[]): string[] =>
    [...target, ...tags].filter((tag) => kind.includes(tag)).slice(0, 1);
  return [...new Set([...among(SYSTEMS), ...among(ARCHITECTURES), ...target.toSorted()])];
}
