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
