import type { Report } from './report.js';
import type { Sample } from './sample.js';

/** Everything that one job yields. */
export interface Outcome {
  report: Report;
  samples: Sample[];
  /** Further text files for the zip, by relative path: each side's logs, disassembly. */
  files: Record<string, string>;
}
