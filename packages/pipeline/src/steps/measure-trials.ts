import { failureOf, type Result, StepError } from '@perfbot/contracts';
import { noMatchError } from '@perfbot/contracts/globs';
import type { Deadline } from '@perfbot/sandbox';
import type { Rule } from '@perfbot/stats';
import {
  errorRateOfTrial,
  failedResult,
  type MeasuringCores,
  type Method,
  type TrialResult,
  takeMeasuringCores,
} from '@perfbot/timing';
import type { Job } from '../job.js';
import { type JobLog, progressOf } from '../job-log.js';
import type { Notes } from '../notes.js';
import type { PipelineSettings } from '../settings.js';
import { withOwnFilesIfNeeded } from '../trials/own-files.js';
import type { ComparisonTrial } from '../trials/plan-trials.js';
import type { Trial, TrialSide } from '../trials/trial.js';

const PRECISE_TIME_FACTOR = 4;
const UNPINNED = 'The benchmarks could not be pinned to cores, so they were noisier than they need be.';

export type MeasuredTrial = TrialResult & Notes & Pick<ComparisonTrial, 'comparison' | 'subjects'>;

type JobMethod = Omit<Method, 'cores'>;

export function methodOf(
  trials: Trial[],
  rule: Rule,
  job: Job,
  limits: PipelineSettings['limits'],
  deadline: Deadline,
): JobMethod {
  const factor = job.request.precise ? PRECISE_TIME_FACTOR : 1;
  return {
    rule,
    errorRate: errorRateOfTrial(rule, job.jobsInReport ?? 1, trials.filter(({ isUncertain }) => isUncertain).length),
    budgetSeconds: limits.benchmarkSeconds * factor,
    deadline,
  };
}

/** Measures the trials in turn, and yields each as it ends. */
export async function* measureTrials(
  trials: ComparisonTrial[],
  method: JobMethod,
  namedCores: number[] | null,
  sharedFiles: string[],
  log: JobLog,
): AsyncGenerator<MeasuredTrial> {
  if (trials.length === 0) return;
  const { deadline } = method;
  const cores = await takeMeasuringCores(namedCores, deadline.signal, log.line);
  try {
    log.line('Measuring');
    const progress = progressOf('measure', trials.length);
    for (const [done, trial] of trials.entries()) {
      log.progress(progress(trial.name, done));
      const message = `The job reached its time limit of ${deadline.seconds} s before this benchmark. Use a filter.`;
      const found =
        deadline.secondsWithin(1) > 0
          ? await withOwnFilesIfNeeded(trial, (sides) => measureOnCores(trial, sides, method, cores), sharedFiles)
          : failedResult(trial.name, failureOf('measure', [], new StepError(message, '', 'time')));
      // A job that is being stopped breaks its benchmarks.
      deadline.signal.throwIfAborted();
      for (const result of found.results) log.line(summaryOf(result));
      yield { ...found, comparison: trial.comparison, subjects: trial.subjects };
    }
  } finally {
    await cores.release();
  }
}

async function measureOnCores(
  trial: Trial,
  sides: TrialSide[],
  method: JobMethod,
  cores: MeasuringCores,
): Promise<TrialResult & Notes> {
  const sandboxes = sides.map(({ sandbox }) => sandbox);
  let isParallel = cores.parallel.length > cores.usual.length;
  let isPinned = await cores.pin(sandboxes, 'parallel');
  async function narrow(): Promise<void> {
    isParallel = false;
    isPinned &&= await cores.pin(sandboxes, 'usual');
  }
  const forService: Method['cores']['forService'] = async () => {
    isParallel = false;
    isPinned &&= await cores.pin(sandboxes, 'service');
    return isPinned ? { server: cores.usual, generator: cores.generator } : { server: [], generator: [] };
  };
  const found = await trial.measure(sides, { ...method, cores: { count: cores.parallel.length, narrow, forService } });
  const results = found.results.map((row) => (isParallel && row.pairs > 0 ? { ...row, isParallel } : row));
  return {
    ...found,
    results,
    warnings: isPinned ? found.warnings : [UNPINNED, ...found.warnings],
    machine: {
      ...(isPinned && sides.length > 0 && { pinnedCores: cores.usual }),
      ...(results.some((row) => row.isParallel) && { parallelCores: cores.parallel }),
    },
  };
}

/** Another harness's names are known only once it has run. */
export function checkFilters(measured: TrialResult[], filters: string[]): Notes {
  const unmatched = [...new Set(measured.flatMap((trial) => trial.unmatched))];
  const isEmpty = unmatched.length > 0 && measured.every(({ results }) => results.length === 0);
  return { failures: isEmpty ? [failureOf('load', [], noMatchError(filters, unmatched))] : [] };
}

function summaryOf({ name, metric, verdict, ratio, pairs, failure }: Result): string {
  if (failure) return `${name}: failed. ${failure.message}${failure.excerpt ? `\n${failure.excerpt}` : ''}`;
  return `${name}: ${metric} ${verdict}${ratio === null ? '' : ` at ${ratio.toFixed(3)}`} after ${pairs} pairs`;
}
