import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Failure, Report } from '@perfbot/results';
import { commandTrial } from '../commands/command-trial.js';
import { type JobContext, JobFailure } from '../job-context.js';
import { withFailedBase } from '../one-sided.js';
import { slicedTrials } from '../sliced-trials.js';
import type { Stage } from '../stage.js';
import { type Cast, failedTrial, type Trial } from '../trial.js';
import { type LoadedFile, prefixOf } from './benchmark-files.js';
import { noteOwnFiles } from './shared-files.js';

const fileOf = (stage: Stage, path: string): LoadedFile | undefined =>
  stage.benchmarkFiles.find((one) => one.path === path);

function errorOf(stage: Stage, path: string): StepError | null {
  const catalogue = fileOf(stage, path)?.catalogue;
  return catalogue instanceof StepError ? catalogue : null;
}

/** The trials of the JavaScript files that one entry of a suite names. */
export async function fileTrials(context: JobContext, entry: Benchmark, cast: Cast, report: Report): Promise<Trial[]> {
  const files = cast.toReversed().flatMap(({ stage }) => stage.benchmarkFiles.filter((file) => file.entry === entry));
  if (files.length === 0) report.warnings.push(`No file matches ${entry.javascript?.join(', ')}.`);
  const trials: Trial[] = [];
  for (const path of new Set(files.map((file) => file.path))) {
    const having = cast.filter(({ stage }) => fileOf(stage, path));
    trials.push(
      ...(ownHarnessTrial(context, path, having, report) ?? (await trialsInSlices(context, path, having, report))),
    );
  }
  return trials;
}

/** Both sides must be measured in the same way, so one side's need is enough. */
function ownHarnessTrial(context: JobContext, path: string, cast: Cast, report: Report): Trial[] | null {
  const files = cast.flatMap(({ stage }) => fileOf(stage, path) ?? []);
  const last = files.at(-1);
  const needed = files.map(({ ownHarness }) => ownHarness?.neededBecause).findLast(Boolean);
  const isRefused = last?.catalogue instanceof StepError && last.catalogue.code !== 'machine';
  if (!last?.ownHarness || !(needed || isRefused)) return null;
  const { name, run, output, format } = last.ownHarness;
  const reason = needed ?? "it doesn't load without it";
  report.warnings.push(
    `${path} ran in whole launches of the repository's ${name}, which is less precise than slices, because ${reason}.`,
  );
  return commandTrial(context, { run, output, format, env: last.entry.env }, cast, path);
}

async function trialsInSlices(context: JobContext, path: string, having: Cast, report: Report): Promise<Trial[]> {
  const last = having.at(-1);
  const error = last && errorOf(last.stage, path);
  const broken = having.flatMap(({ stage }) => (errorOf(stage, path) ? stage.side : []));
  if (error) return [failedTrial(path, new JobFailure('load', broken, error).failure)];

  const cast: Cast = [];
  let baseFailure: Failure | undefined;
  for (const { role, stage } of having) {
    const first = errorOf(stage, path);
    const own = first && first.code !== 'machine' && (await stage.withOwnFiles?.());
    if (own) noteOwnFiles(report, stage.side, [path]);
    const lasting = errorOf(own || stage, path);
    if (!lasting) cast.push({ role, stage: own || stage });
    else baseFailure = new JobFailure('load', [stage.side], lasting).failure;
  }
  const trials = slicedTrials(context, cast, {
    prefix: prefixOf(path),
    catalogueOf(stage) {
      const catalogue = fileOf(stage, path)?.catalogue;
      return !catalogue || catalogue instanceof StepError ? null : catalogue;
    },
  });
  return trials.map((trial) => (baseFailure ? withFailedBase(trial, baseFailure) : trial));
}
