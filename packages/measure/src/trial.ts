import type { Failure, Files, LogDiff, Result, Rounds, Sample } from '@perfbot/results';
import type { Subject } from './profiling/subject.js';
import type { Stage } from './stage.js';
import { emptyResult } from './timing/judge.js';
import type { Method } from './timing/method.js';
import type { Role } from './timing/pair.js';

/** The sides that take part, the base first. */
export type Cast = { role: Role; stage: Stage }[];

export interface Findings {
  results: Result[];
  /** Those that belong to no one row. */
  failures: Failure[];
  warnings: string[];
  /** The names that another harness gave, and the filters left out. */
  unmatched: string[];
  samples: Omit<Sample, 'comparison'>[];
  rounds: Rounds[];
  logs: LogDiff[];
  files: Files;
}

export const noFindings = (): Findings => ({
  results: [],
  failures: [],
  warnings: [],
  unmatched: [],
  samples: [],
  rounds: [],
  logs: [],
  files: {},
});

/** What is measured in one go: a benchmark in slices, or a command with all of its variants and metrics. */
export interface Trial {
  name: string;
  cast: Cast;
  /** It could end in a false verdict, and so takes a share of the report's error rate. */
  isUncertain: boolean;
  /** What a profiling pass can launch again. */
  subjects?: Subject[];
  /** Never rejects for a broken benchmark. The cast may hold another stage of the same side. */
  measure(cast: Cast, method: Method): Promise<Findings>;
}

export function failedTrial(name: string, failure: Failure): Trial {
  const results = [{ ...emptyResult(name, 'failed'), failure }];
  return { name, cast: [], isUncertain: false, measure: async () => ({ ...noFindings(), results }) };
}
