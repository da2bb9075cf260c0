import type { Failure, Files, Machine, Report } from '@perfbot/contracts';

/** What a step has to tell the reader, beside what it made for the next step. */
export interface Notes {
  warnings?: string[];
  failures?: Failure[];
  machine?: Partial<Machine>;
  runtime?: string[];
  suite?: Partial<NonNullable<Report['suite']>>;
  /** Benchmark files that a side ran in its own version. History then blames no commit for what they did. */
  unsharedFiles?: string[];
  files?: Files;
}
