// A row with one side's number is `added` or `removed` only where the other side lacks the benchmark.
import type { Failure, Result, Side } from '@perfbot/results';
import type { Trial } from './trial.js';

export function asSkipped(row: Result, { label }: Side): Result {
  if (row.verdict === 'failed') return row;
  return {
    ...row,
    verdict: 'skipped',
    warnings: [`It is skipped on ${label}, and so was not compared.`, ...row.warnings],
  };
}

/** For a head whose base has the benchmark, and could not load it. The head still gets its numbers. */
export function withFailedBase(trial: Trial, failure: Failure): Trial {
  return {
    ...trial,
    async measure(cast, method) {
      const findings = await trial.measure(cast, method);
      const results = findings.results.map(
        (row): Result => (row.failure ? row : { ...row, verdict: 'failed', failure }),
      );
      return { ...findings, results };
    },
  };
}
