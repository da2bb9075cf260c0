import { StepError } from '@perfbot/harness';
import type { Outcome, Result } from '@perfbot/results';
import { type JobContext, JobFailure } from './job-context.js';
import { type Pin, withMeasuringCores } from './measuring-cores.js';
import type { Method } from './timing/benchmark.js';
import { emptyResult } from './timing/judge.js';
import { type Cast, type Findings, noFindings, type Trial } from './trial.js';

const PRECISE_TIME_FACTOR = 4;
const TYPICAL_BENCHMARK_SECONDS = 6;

export interface MeasuredTrial {
  trial: Trial;
  comparison: number;
  results: Result[];
}

/** Measures each comparison's trials in turn, and adds what they find to the outcome. */
export async function measureTrials(
  context: JobContext,
  byComparison: Trial[][],
  outcome: Outcome,
): Promise<MeasuredTrial[]> {
  const { job, log, harness, settings } = context;
  const { report } = outcome;
  const trials = byComparison.flatMap((some, comparison) => some.map((trial) => ({ trial, comparison })));
  const factor = job.request.precise ? PRECISE_TIME_FACTOR : 1;
  const method: Method = {
    rule: report.rule,
    errorRate: (1 - report.rule.confidence) / Math.max(1, trials.filter(({ trial }) => trial.isUncertain).length),
    budgetSeconds: settings.limits.benchmarkSeconds * factor,
    warmUp: harness.warmUp,
  };

  const measured: MeasuredTrial[] = [];
  await withMeasuringCores(context, report, async (pin) => {
    const startedAt = Date.now();
    log.line('Measuring');
    for (const [done, { trial, comparison }] of trials.entries()) {
      const typicalSeconds = done > 0 ? (Date.now() - startedAt) / 1000 / done : TYPICAL_BENCHMARK_SECONDS * factor;
      const secondsLeft = Math.ceil(typicalSeconds * (trials.length - done));
      job.onProgress({ step: 'measure', subject: trial.name, done, total: trials.length, secondsLeft });
      const findings =
        context.secondsWithin(1) > 0 ? await measure(trial, method, pin) : unmeasured(trial, context.jobSeconds);
      record(findings, comparison, outcome);
      measured.push({ trial, comparison, results: findings.results });
      for (const result of findings.results) log.line(summaryOf(result));
    }
  });
  return measured;
}

/** What fails only on a side that has another commit's benchmark files is measured again with that side's own. */
async function measure(trial: Trial, method: Method, pin: Pin): Promise<Findings> {
  const run = async (cast: Cast): Promise<Findings> => {
    await pin(cast.map(({ stage }) => stage));
    return trial.measure(cast, method);
  };
  const findings = await run(trial.cast);
  const hasFailedOnBase = ({ failure }: Result): boolean =>
    failure?.sides.length === 1 && failure.sides[0] === base?.stage.side;
  const [base, head] = trial.cast;
  const own = head && findings.results.some(hasFailedOnBase) && (await base?.stage.withOwnFiles?.());
  if (!own) return findings;

  const again = await run([{ role: 'base', stage: own }, head]);
  const failed = new Set(findings.results.filter(hasFailedOnBase).map(({ name }) => name));
  const warning = `The new benchmark fails on ${own.side.label}, which ran its own instead. A change may be the benchmark's.`;
  const mended = again.results
    .filter(({ name }) => failed.has(name))
    .map((row) => (row.verdict === 'added' ? row : { ...row, warnings: [...row.warnings, warning] }));
  const sound = findings.results.filter(({ name }) => !failed.has(name));
  if (sound.length === 0) return { ...again, results: mended };
  return { ...findings, results: [...sound, ...mended], rounds: [...findings.rounds, ...again.rounds] };
}

function unmeasured({ name }: Trial, jobSeconds: number): Findings {
  const message = `The job reached its time limit of ${jobSeconds} s before this benchmark. Use a filter.`;
  const { failure } = new JobFailure('measure', [], new StepError(message, '', 'time'));
  return { ...noFindings(), results: [{ ...emptyResult(name, 'failed'), failure }] };
}

function record(findings: Findings, comparison: number, { report, samples, rounds, files }: Outcome): void {
  const { results, logs } = report.comparisons[comparison] ?? noFindings();
  // These can be too long to pass as arguments.
  for (const result of findings.results) results.push(result);
  for (const sample of findings.samples) samples.push({ ...sample, comparison });
  for (const warning of findings.warnings) report.warnings.push(warning);
  logs.push(...findings.logs);
  rounds.push(...findings.rounds);
  report.failures.push(...findings.failures);
  Object.assign(files, findings.files);
}

function summaryOf({ name, metric, verdict, ratio, pairs, failure }: Result): string {
  if (failure) return `${name}: failed. ${failure.message}${failure.excerpt ? `\n${failure.excerpt}` : ''}`;
  return `${name}: ${metric} ${verdict}${ratio === null ? '' : ` at ${ratio.toFixed(3)}`} after ${pairs} pairs`;
}
