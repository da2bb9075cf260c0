import type { Failure, Files, LogDiff, Result, Rounds, Sample, Side } from '@perfbot/contracts';
import { emptyResult } from './slices/judge.js';

/** What measuring a benchmark or a command has found. */
export interface TrialResult {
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

export const emptyTrialResult = (): TrialResult => ({
  results: [],
  failures: [],
  warnings: [],
  unmatched: [],
  samples: [],
  rounds: [],
  logs: [],
  files: {},
});

/** A row with one side's number is `added` or `removed` only where the other side lacks the benchmark. */
export function asSkipped(row: Result, { label }: Side): Result {
  if (row.verdict === 'failed') return row;
  return {
    ...row,
    verdict: 'skipped',
    warnings: [`It is skipped on ${label}, and so was not compared.`, ...row.warnings],
  };
}

export function failedResult(name: string, failure: Failure): TrialResult {
  return { ...emptyTrialResult(), results: [{ ...emptyResult(name, 'failed'), failure }] };
}
