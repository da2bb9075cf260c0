import type { Report } from './report.js';
import type { Rounds, Sample } from './sample.js';

export type Files = Record<string, string | Uint8Array>;

/** Everything that one job yields. */
export interface Outcome {
  report: Report;
  /** The names of all that was to be measured. */
  planned: string[];
  samples: Sample[];
  rounds: Rounds[];
  /** Further files for the zip, by relative path: each side's logs, disassembly, what a suite keeps. */
  files: Files;
}
