import { failureOf, type Result, StepError } from '@perfbot/contracts';
import { noMatchError } from '@perfbot/contracts/globs';
import { type Deadline, type JobSandboxes, SYSTEM } from '@perfbot/sandbox';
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
import { measureSideBySide, UNPINNED, withEarlierFailure } from './measure-side-by-side.js';

const PRECISE_TIME_FACTOR = 4;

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
  const [left, running] = [new Set(trials), new Set<Trial>()];
  const progress = progressOf('measure', trials.length);
  const tell = ({ name }: Trial): void => log.progress(progress(name, trials.length - left.size));
  async function measure(trial: ComparisonTrial, work: () => Promise<TrialResult & Notes>): Promise<void> {
    tell(trial);
    running.add(trial);
    const startedAt = performance.now();
    const found = await work().finally(() => running.delete(trial));
    // A job that is being stopped breaks its benchmarks.
    deadline.signal.throwIfAborted();
    for (const result of found.results) log.line(summaryOf(result, (performance.now() - startedAt) / 1000));
    left.delete(trial);
    measuring.onTrial({ ...found, comparison: trial.comparison, subjects: trial.subjects }, trials.indexOf(trial));
    const [other] = running;
    // While others wait, the next to start tells of this one.
    if (other && running.size === left.size) tell(other);
  }

  async function measureAlone(trial: Trial, earlier: Error | undefined): Promise<TrialResult & Notes> {
    const message = `The job reached its time limit of ${deadline.seconds} s before this benchmark. Use a filter.`;
    if (deadline.secondsWithin(1) === 0)
      return failedResult(trial.name, failureOf('measure', [], earlier ?? new StepError(message, '', 'time')));
    const onCores = (sides: TrialSide[]): Promise<TrialResult & Notes> => measureOnCores(trial, sides, method, cores);
    const found = await withOwnFilesIfNeeded(trial, onCores, measuring.sharedFiles);
    return earlier ? withEarlierFailure(found, earlier) : found;
  }

  try {
    log.line('Measuring');
    const failures = await measureSideBySide(trials, { ...measuring, cores }, measure);
    for (const trial of left) await measure(trial, () => measureAlone(trial, failures.get(trial)));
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
    warnings: isPinned || SYSTEM !== 'Linux' ? found.warnings : [UNPINNED, ...found.warnings],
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
