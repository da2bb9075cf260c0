export interface Check {
  name: string;
  passed: boolean;
  numbers: Record<string, number>;
  /** One sentence that gives the numbers. It holds no text of the user's. */
  reason: string;
}

export interface Change {
  /** A step happens between two rows. A drift is many small steps that add up. */
  kind: 'step' | 'drift';
  /** The first row at the new level. It always has a value. */
  index: number;
  /** The last row at the old level: where a drift starts, or the last row with a value before a step. */
  from: number;
  before: number;
  after: number;
  /** After over before. Null when before is zero, or the sign changes. */
  ratio: number | null;
  checks: Check[];
}

export interface DetectOptions {
  /** The least change to report, as a share. By default it is between 1% and 5%, by the noise of the series. */
  minChange?: number;
  /** How many rows the newest level needs before it is believed. 3 by default, and 1 for an exact series. */
  minRows?: number;
  /** The values have no noise, as with a size. By default this is seen from values that repeat. */
  exact?: boolean;
  /** Report only changes whose `index` is in this many last rows. It is quicker on a long series. */
  recent?: number;
}
