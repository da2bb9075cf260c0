import { type Failure, type Machine, type Outcome, type Report, type Request, resultsOf } from '@perfbot/contracts';
import { PRECISE_RULE, STANDARD_RULE } from '@perfbot/stats';
import { emptyTrialResult } from '@perfbot/timing';
import { describeHardware } from './machine.js';
import type { Notes } from './notes.js';
import type { MeasuredTrial } from './steps/measure-trials.js';

export async function blankOutcome(request: Request, sandbox: Machine['sandbox'], startedAt: number): Promise<Outcome> {
  const [first, ...later] = request.sides;
  const base = later.length > 0 ? (first ?? null) : null;
  const report: Report = {
    schemaVersion: 1,
    startedAt: new Date(startedAt).toISOString(),
    seconds: 0,
    suite: request.suite && { name: request.suite.name, params: request.suite.params, source: null, sharedFiles: [] },
    machine: { ...(await describeHardware()), system: 'unknown', sandbox, image: null, pinnedCores: [] },
    runtime: [],
    rule: request.precise ? PRECISE_RULE : STANDARD_RULE,
    comparisons: (base ? later : request.sides).map((head) => ({ base, head, results: [], logs: [] })),
    failures: [],
    warnings: [],
  };
  return { report, planned: [], samples: [], rounds: [], files: {} };
}

export function addNotes({ report, files }: Outcome, notes: Notes): void {
  const { warnings = [], failures = [], runtime = [], unsharedFiles = [] } = notes;
  for (const warning of warnings) report.warnings.push(warning);
  report.failures.push(...failures);
  report.runtime.push(...runtime);
  Object.assign(report.machine, notes.machine);
  Object.assign(files, notes.files);
  const { suite } = report;
  if (!suite) return;
  Object.assign(suite, notes.suite);
  if (unsharedFiles.length === 0) return;
  suite.sharedFiles = suite.sharedFiles.filter((path) => !unsharedFiles.includes(path));
  suite.unsharedFiles = [...new Set([...(suite.unsharedFiles ?? []), ...unsharedFiles])];
}

export function addTrial(outcome: Outcome, trial: MeasuredTrial): void {
  const { comparison } = trial;
  const { results, logs } = outcome.report.comparisons[comparison] ?? emptyTrialResult();
  // These can be too long to pass as arguments.
  for (const result of trial.results) results.push(result);
  for (const sample of trial.samples) outcome.samples.push({ ...sample, comparison });
  logs.push(...trial.logs);
  outcome.rounds.push(...trial.rounds);
  addNotes(outcome, trial);
}

export function reportOfTrial(report: Report, { comparison, results }: MeasuredTrial): Report {
  const comparisons = report.comparisons.map((one, index) => ({
    ...one,
    results: index === comparison ? results : [],
  }));
  return { ...report, comparisons };
}

/** A stop breaks the step that it meets, which says nothing of the code. */
export function markStopped({ report }: Outcome, step: Failure['step']): void {
  const message =
    resultsOf(report).length > 0 ? 'The report has what was measured until then.' : 'Nothing was measured.';
  report.failures = [{ step, sides: [], cause: 'error', code: 'stopped', message, excerpt: '' }];
}

/** Says once what failed in the same way on several sides. */
export function mergeFailures(failures: Failure[]): Failure[] {
  const merged = new Map<string, Failure>();
  for (const failure of failures) {
    const key = JSON.stringify([failure.step, failure.message, failure.cause === 'error' ? failure.excerpt : '']);
    merged.set(key, { ...failure, sides: [...(merged.get(key)?.sides ?? []), ...failure.sides] });
  }
  return [...merged.values()];
}
