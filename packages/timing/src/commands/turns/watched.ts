import type { Timing } from '../timer.js';
import type { Readings } from './readings.js';

/** One launch of one step. */
export interface Watched extends Timing {
  readings: Readings;
}

/** The base's launch, and the head's. */
export type Both = [Watched, Watched];

export const cpuOf = ({ cpu, orphanCpu }: Timing): number => cpu + orphanCpu;

export function gapOf([base, head]: Both, figure: (launch: Watched) => number): number {
  return Math.abs(figure(head) - figure(base));
}
