import type { Applies } from '@perfbot/build';
import { type Plan, slicingOf } from '@perfbot/config';
import { JobFailure, StepError } from '@perfbot/contracts';
import { listOfNames, noMatchError } from '@perfbot/contracts/globs';
import { endpointsOf } from '@perfbot/timing';
import type { Notes } from '../notes.js';
import { type ListedSide, listsOf } from '../steps/list-side.js';
import { commandTrial } from './command-trial.js';
import { fileTrials, type PlannedTrials } from './file-trials.js';
import { serviceTrials } from './service-trials.js';
import { slicedTrials } from './sliced-trials.js';
import type { Trial, TrialSide } from './trial.js';

export interface ComparisonTrial extends Trial {
  /** Its place among the report's comparisons. */
  comparison: number;
}

export async function planTrials(
  comparisons: TrialSide[][],
  plan: Plan,
  applies: Applies,
): Promise<Notes & { trials: ComparisonTrial[] }> {
  const all: PlannedTrials[][] = [];
  for (const sides of comparisons) all.push(sides.length > 0 ? await planComparison(sides, plan, applies) : []);
  return {
    trials: all.flatMap((parts, comparison) =>
      parts.flatMap(({ trials }) => trials.map((trial) => ({ ...trial, comparison }))),
    ),
    warnings: all.flat().flatMap(({ warnings = [] }) => warnings),
    unsharedFiles: all.flat().flatMap(({ unsharedFiles = [] }) => unsharedFiles),
  };
}

async function planComparison(
  everyone: TrialSide[],
  { harness, task, suite }: Plan,
  applies: Applies,
): Promise<PlannedTrials[]> {
  const { filters } = task.request;
  if (!suite) return harness.runner ? [{ trials: slicedTrials(everyone, harness.runner) }] : [];
  const planned: PlannedTrials[] = [];
  for (const entry of suite.benchmarks) {
    const slicing = slicingOf(entry);
    const sides = everyone.filter(({ side }) => applies(entry, side));
    const early = everyone.filter((one) => !sides.includes(one)).map(({ side }) => side.label);
    const name = entry.name ?? slicing?.paths.join(', ') ?? entry.format;
    if (early.length > 0)
      planned.push({
        trials: [],
        warnings: [`${name} applies since the commit ${entry.since}, and so not to ${early.join(' and ')}.`],
      });
    if (sides.length === 0) continue;
    const runner = slicing?.harness.runner;
    if (runner?.files) planned.push(...(await fileTrials(entry, sides, runner, filters)));
    else if (entry.service) planned.push({ trials: serviceTrials(entry, sides, filters) });
    else planned.push({ trials: runner ? slicedTrials(sides, runner) : commandTrial(entry, sides, filters) });
  }
  return planned;
}

/** Refuses a job with nothing to measure, or too much. */
export function checkCount(
  trials: Trial[],
  sides: ListedSide[],
  { harness, task, suite }: Plan,
  most = Infinity,
): void {
  const chosen = new Set(trials.map(({ name }) => name));
  const entries = suite?.benchmarks.flatMap((entry) => (entry.service ? endpointsOf(entry) : [{ name: entry.name }]));
  const commands = entries?.flatMap(({ name }) => name ?? []) ?? [];
  const all = [...new Set([...chosen, ...commands, ...sides.flatMap(listsOf).flatMap(({ unmatched }) => unmatched)])];
  const refusal = (message: string, excerpt: string): JobFailure =>
    new JobFailure('load', [], new StepError(message, excerpt));
  const { filters } = task.request;
  if (chosen.size > most)
    throw refusal(
      `There are ${chosen.size} benchmarks, and the limit is ${most}. Choose some with --filter.`,
      listOfNames(all),
    );
  if (chosen.size > 0) return;
  if (all.length > 0 && filters.length > 0) throw new JobFailure('load', [], noMatchError(filters, all));
  if (!suite) throw refusal('The snippet has no benchmarks. One looks like this:', harness.runner?.example ?? '');
  // Where a suite doesn't apply yet, a warning says so and nothing has failed.
  if (!suite.benchmarks.some(({ since }) => since)) throw refusal('The suite has no benchmarks at these commits.', '');
}
