import { StepError } from '@perfbot/harness';
import { type Outcome, type Result, resultsOf } from '@perfbot/results';
import { noMatchError } from './filter.js';
import { type JobContext, JobFailure } from './job-context.js';
import { withMeasuringCores } from './measuring-cores.js';
import { withOwnFilesIfNeeded } from './suite/own-files.js';
import { emptyResult } from './timing/judge.js';
import { errorRateOfTrial } from './timing/method.js';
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
  const uncertain = trials.filter(({ trial }) => trial.isUncertain).length;
  const method = {
    rule: report.rule,
    errorRate: errorRateOfTrial(report.rule, job.jobsInReport ?? 1, uncertain),
    budgetSeconds: settings.limits.benchmarkSeconds * factor,
    warmUp: harness.warmUp,
  };

  const measured: MeasuredTrial[] = [];
  const unmatched = new Set<string>();
  await withMeasuringCores(context, report, async (pin, { usual, parallel }) => {
    async function measure(trial: Trial, cast: Cast): Promise<Findings> {
      const stages = cast.map(({ stage }) => stage);
      let isParallel = parallel.length > usual.length;
      const narrow = (): Promise<void> => {
        isParallel = false;
        return pin(stages, 'usual');
      };
      await pin(stages, 'parallel');
      const findings = await trial.measure(cast, { ...method, cores: { count: parallel.length, narrow } });
      for (const row of isParallel ? findings.results.filter(({ pairs }) => pairs > 0) : []) {
        row.isParallel = true;
        report.machine.parallelCores = parallel;
      }
      return findings;
    }

    const startedAt = Date.now();
    log.line('Measuring');
    for (const [done, { trial, comparison }] of trials.entries()) {
      const typicalSeconds = done > 0 ? (Date.now() - startedAt) / 1000 / done : TYPICAL_BENCHMARK_SECONDS * factor;
      const secondsLeft = Math.ceil(typicalSeconds * (trials.length - done));
      job.onProgress({ step: 'measure', subject: trial.name, done, total: trials.length, secondsLeft });
      const findings =
        context.secondsWithin(1) > 0
          ? await withOwnFilesIfNeeded(trial, (cast) => measure(trial, cast), report)
          : unmeasured(trial, context.jobSeconds);
      record(findings, comparison, outcome);
      measured.push({ trial, comparison, results: findings.results });
      for (const name of findings.unmatched) unmatched.add(name);
      for (const result of findings.results) log.line(summaryOf(result));
    }
  });
  if (unmatched.size > 0 && resultsOf(report).length === 0)
    report.failures.push(new JobFailure('load', [], noMatchError(job.request.filters, [...unmatched])).failure);
  return measured;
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
