import { failureOf, type Result, StepError } from '@perfbot/contracts';
import { noMatchError } from '@perfbot/contracts/globs';
import type { Deadline, JobSandboxes } from '@perfbot/sandbox';
import type { Rule } from '@perfbot/stats';
import {
  errorRateOfTrial,
  failedResult,
  type MeasuringCores,
  type Method,
  MustRunAlone,
  SandboxesByCore,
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

export interface Measuring {
  method: JobMethod;
  namedCores: number[] | null;
  sandboxes: JobSandboxes;
  sharedFiles: string[];
  log: JobLog;
  /** Gets each trial as it ends, with its place in the plan. */
  onTrial(trial: MeasuredTrial, place: number): void;
}

/** Measures first the trials that can share the machine, several pairs at once, and then the others in turn. */
export async function measureTrials(trials: ComparisonTrial[], measuring: Measuring): Promise<void> {
  if (trials.length === 0) return;
  const { method, log } = measuring;
  const { deadline } = method;
  const cores = await takeMeasuringCores(measuring.namedCores, deadline.signal, log.line);
  const left = new Set(trials);
  const progress = progressOf('measure', trials.length);
  const hasTime = (): boolean => deadline.secondsWithin(1) > 0 && !deadline.signal.aborted;
  async function measure(trial: ComparisonTrial, work: () => Promise<TrialResult & Notes>): Promise<void> {
    log.progress(progress(trial.name, trials.length - left.size));
    const startedAt = performance.now();
    const found = await work();
    // A job that is being stopped breaks its benchmarks.
    deadline.signal.throwIfAborted();
    for (const result of found.results) log.line(summaryOf(result, (performance.now() - startedAt) / 1000));
    left.delete(trial);
    measuring.onTrial({ ...found, comparison: trial.comparison, subjects: trial.subjects }, trials.indexOf(trial));
  }

  async function measureSideBySide(): Promise<void> {
    const byCore = new SandboxesByCore(cores, (sandbox) => measuring.sandboxes.reopen(sandbox));
    const started: Promise<void>[] = [];
    const faults: unknown[] = [];
    for (const [rank, trial] of trials.filter(({ canShareMachine }) => canShareMachine).entries()) {
      await byCore.pool.spare();
      if (!hasTime() || faults.length > 0) break;
      const ending = measure(trial, () => measureOnSpareCores(trial, method, cores, byCore, rank));
      started.push(
        ending.catch((error: unknown) => {
          if (!(error instanceof MustRunAlone)) faults.push(error);
          else if (error.cause instanceof Error)
            log.line(`${trial.name} failed beside other launches, and is tried alone. ${error.cause.message}`);
        }),
      );
    }
    await Promise.all(started);
    if (faults.length > 0) throw faults[0];
  }

  try {
    log.line('Measuring');
    if (cores.apart.length > 0) await measureSideBySide();
    const message = `The job reached its time limit of ${deadline.seconds} s before this benchmark. Use a filter.`;
    for (const trial of left)
      await measure(trial, async () =>
        hasTime()
          ? withOwnFilesIfNeeded(trial, (sides) => measureOnCores(trial, sides, method, cores), measuring.sharedFiles)
          : failedResult(trial.name, failureOf('measure', [], new StepError(message, '', 'time'))),
      );
  } finally {
    await cores.release();
  }
}

async function measureOnSpareCores(
  trial: Trial,
  method: JobMethod,
  cores: MeasuringCores,
  byCore: SandboxesByCore,
  rank: number,
): Promise<TrialResult & Notes> {
  const own = {
    count: cores.parallel.length,
    narrow: async () => {},
    forService: () => Promise.reject(new MustRunAlone()),
  };
  const found = await trial.measure(trial.sides, { ...method, cores: own, spareCores: byCore.forRank(rank) });
  if (!byCore.isPinned) return { ...found, warnings: [UNPINNED, ...found.warnings] };
  return { ...found, machine: { pinnedCores: cores.apart } };
}

async function measureOnCores(
  trial: Trial,
  sides: TrialSide[],
  method: JobMethod,
  cores: MeasuringCores,
): Promise<TrialResult & Notes> {
  const sandboxes = sides.map(({ sandbox }) => sandbox);
  let isParallel = cores.parallel.length > cores.usual.length;
  let isPinned = await cores.pin(sandboxes, cores.parallel);
  async function narrow(): Promise<void> {
    isParallel = false;
    isPinned &&= await cores.pin(sandboxes, cores.usual);
  }
  const forService: Method['cores']['forService'] = async () => {
    isParallel = false;
    isPinned &&= await cores.pin(sandboxes, [...new Set([...cores.generator, ...cores.usual])]);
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

function summaryOf({ name, metric, verdict, ratio, pairs, failure }: Result, seconds: number): string {
  if (failure) return `${name}: failed. ${failure.message}${failure.excerpt ? `\n${failure.excerpt}` : ''}`;
  return `${name}: ${metric} ${verdict}${ratio === null ? '' : ` at ${ratio.toFixed(3)}`} after ${pairs} pairs, in ${seconds.toFixed(1)} s`;
}
