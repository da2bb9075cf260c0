/** Which way is better. Null where the file does not tell, as for a counter that a benchmark made up. */
export type Direction = 'smaller' | 'bigger' | null;

export interface Naming {
  name: string;
  /** Without the count of processors that Go adds. It is for show, since it takes the whole log to tell. */
  shortName?: string;
  /** The name that it has in common with others, where only its place in the file tells it from them. */
  sharedName?: string;
}

export interface Row extends Naming {
  metric: string;
  unit: string;
  value: number;
  direction: Direction;
  /** Where the harness gives it beside the median. */
  mean?: number;
  /** The median is 0 or missing, so the value is the mean. It compares only with other means. */
  isMean?: boolean;
  /** How far the value may be off although the code is the same, where the harness's way of counting sets that. */
  grain?: number;
}

/** A benchmark that has no value. */
export interface Absence extends Naming {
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
