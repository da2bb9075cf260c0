import { type Catalogue, StepError } from '@perfbot/harness';
import type { Report } from '@perfbot/results';
import { commandTrial } from './commands/command-trial.js';
import { listOfNames, noMatchError } from './filter.js';
import { type JobContext, JobFailure } from './job-context.js';
import { CATALOGUE, slicedTrials } from './sliced-trials.js';
import type { Stage } from './stage.js';
import { fileTrials } from './suite/file-trials.js';
import type { Applies } from './suite/first-revisions.js';
import type { Cast, Trial } from './trial.js';

export async function planTrials(
  context: JobContext,
  everyone: Cast,
  applies: Applies,
  report: Report,
): Promise<Trial[]> {
  const { suite } = context.task;
  if (!suite) return slicedTrials(context, everyone, CATALOGUE);
  const trials: Trial[] = [];
  for (const entry of suite.benchmarks) {
    const cast = everyone.filter(({ stage }) => applies(entry, stage.side));
    const early = everyone.filter((one) => !cast.includes(one)).map(({ stage }) => stage.side.label);
    const name = entry.name ?? entry.javascript?.join(', ') ?? entry.benchmarkdotnet ?? entry.format;
    if (early.length > 0)
      report.warnings.push(`${name} applies since the commit ${entry.since}, and so not to ${early.join(' and ')}.`);
    if (cast.length === 0) continue;
    if (entry.javascript) trials.push(...(await fileTrials(context, entry, cast, report)));
    else
      trials.push(
        ...(entry.benchmarkdotnet ? slicedTrials(context, cast, CATALOGUE) : commandTrial(context, entry, cast)),
      );
  }
  return trials;
}

export function cataloguesOf({ catalogue, benchmarkFiles }: Stage): Catalogue[] {
  return [
    catalogue,
    ...benchmarkFiles.flatMap((file) => (file.catalogue instanceof StepError ? [] : [file.catalogue])),
  ];
}

/** Refuses a job with nothing to measure, or too much. */
export function checkCount({ job, task }: JobContext, trials: Trial[], stages: Stage[]): void {
  const chosen = new Set(trials.map(({ name }) => name));
  const commands = task.suite?.benchmarks.flatMap(({ name }) => name ?? []) ?? [];
  const all = [
    ...new Set([...chosen, ...commands, ...stages.flatMap(cataloguesOf).flatMap(({ unmatched }) => unmatched)]),
  ];
  const refusal = (message: string, excerpt: string): JobFailure =>
    new JobFailure('load', [], new StepError(message, excerpt));
  const { filters } = job.request;
  if (chosen.size > (job.maxBenchmarks ?? Infinity))
    throw refusal(
      `There are ${chosen.size} benchmarks, and the limit is ${job.maxBenchmarks}. Choose some with --filter.`,
      listOfNames(all),
    );
  if (chosen.size > 0) return;
  if (all.length > 0 && filters.length > 0) throw new JobFailure('load', [], noMatchError(filters, all));
  if (!task.suite)
    throw refusal('The snippet has no benchmarks. One looks like this:', "bench('parse', () => parse(text));");
  // Where a suite doesn't apply yet, a warning says so and nothing has failed.
  if (!task.suite.benchmarks.some(({ since }) => since))
    throw refusal('The suite has no benchmarks at these commits.', '');
}
