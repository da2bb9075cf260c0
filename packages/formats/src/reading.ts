/** Which way is better. Null where the file does not tell, as for a counter that a benchmark made up. */
export type Direction = 'smaller' | 'bigger' | null;

export interface Row {
  name: string;
  metric: string;
  unit: string;
  value: number;
  direction: Direction;
}

/** A benchmark that has no value. */
export interface Absence {
  name: string;
  reason: string;
}

export interface Reading {
  format: string;
  results: Row[];
  failed: Absence[];
  skipped: Absence[];
  /** What was seen in the file and left out. */
  warnings: string[];
}
