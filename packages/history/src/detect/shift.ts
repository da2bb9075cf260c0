/** A move of the level that is real, though it may be too small to report. */
export interface Shift {
  from: number;
  index: number;
  before: number;
  after: number;
  isGradual: boolean;
  /** Null in an exact series. */
  noise: ShiftNoise | null;
}

export interface ShiftNoise {
  /** The scatter of one result once spikes, humps and wander are allowed for, as a share. */
  share: number;
  /** How much of its last place the wander keeps, from 0 to 1. */
  memory: number;
  /** The distance between two humps, as a share, or 0. */
  humps: number;
  spikes: number;
  /** In standard errors. */
  score: number;
  neededScore: number;
}

/** As a share of the smaller level, so that a change and its undoing are of one size. */
export function sizeOf({ before, after }: Pick<Shift, 'before' | 'after'>): number {
  if (before === after) return 0;
  return Math.sign(before) === Math.sign(after)
    ? Math.abs(after - before) / Math.min(Math.abs(before), Math.abs(after))
    : Infinity;
}
