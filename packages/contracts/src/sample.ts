/** One timed slice, as the harness reported it. */
export interface Sample {
  benchmark: string;
  /** Index into the report's comparisons. */
  comparison: number;
  pair: number;
  side: 'base' | 'head';
  /** Warm-up is not judged. An `empty` slice calls a function that does nothing, to time the harness itself. */
  phase: 'warm-up' | 'measure' | 'empty';
  operations: number;
  wallNs: number;
  /** Wall time, less the time that other programs held the core. */
  costNs: number;
}

/** Every measured value of one metric of a command. */
export interface Rounds {
  benchmark: string;
  metric: string;
  /** One for each row of the report and side, with a value for each round. */
  columns: { title: string; values: number[] }[];
}
