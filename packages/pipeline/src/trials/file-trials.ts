import { type Benchmark, slicingOf } from '@perfbot/config';
import { type Failure, failureOf, StepError } from '@perfbot/contracts';
import type { Runner } from '@perfbot/harnesses';
import type { Notes } from '../notes.js';
import type { LoadedFile } from '../steps/benchmark-files.js';
import type { ListedSide } from '../steps/list-side.js';
import { commandTrial } from './command-trial.js';
import { ownFilesWarning } from './own-files.js';
import { slicedTrials } from './sliced-trials.js';
import { failedTrial, type Trial, type TrialSide, withFailedBase } from './trial.js';

const MAX_CAUSE = 300;

export interface PlannedTrials extends Notes {
  trials: Trial[];
}

const fileOf = (side: ListedSide, path: string): LoadedFile | undefined =>
  side.benchmarkFiles.find((one) => one.path === path);

function loadErrorOf(side: ListedSide, path: string): StepError | null {
  const list = fileOf(side, path)?.list;
  return list instanceof StepError ? list : null;
}

const hasBenchmarks = (list: LoadedFile['list']): boolean =>
  !(list instanceof StepError) && list.benchmarks.length + list.unmatched.length > 0;

/** A file that no side can load is not the head's fault, unless the base can load its own copy. */
async function leftOut(path: string, having: TrialSide[]): Promise<PlannedTrials | null> {
  const errors = having.map((side) => loadErrorOf(side, path));
  const last = errors.at(-1);
  if (!last || errors.some((error) => !error || error.code === 'machine')) return null;
  for (const side of having) {
    const own = await side.withOwnFiles?.();
    if (own && !loadErrorOf(own, path)) return null;
  }
  const lines = last.excerpt.trim().split('\n');
  const cause = (lines.find((line) => /error\b/i.test(line)) ?? lines.at(-1) ?? '').trim().slice(0, MAX_CAUSE);
  return { trials: [], warnings: [`${path} was left out, since no side can load it. ${last.message} ${cause}`.trim()] };
}

/** The trials of each file that one entry of a suite names. */
export async function fileTrials(
  entry: Benchmark,
  sides: TrialSide[],
  runner: Runner,
  filters: string[],
): Promise<PlannedTrials[]> {
  const files = sides
    .toReversed()
    .flatMap(({ benchmarkFiles }) => benchmarkFiles.filter((file) => file.entry === entry));
  if (files.length === 0) return [{ trials: [], warnings: [`No file matches ${slicingOf(entry)?.paths.join(', ')}.`] }];
  const planned: PlannedTrials[] = [];
  for (const path of new Set(files.map((file) => file.path))) {
    const having = sides.filter((side) => fileOf(side, path));
    const mayLeaveOut = entry.optional && files.some(({ list }) => hasBenchmarks(list));
    planned.push(
      inOwnHarness(path, having, filters) ??
        (mayLeaveOut ? await leftOut(path, having) : null) ??
        (await inSlices(path, having, runner)),
    );
  }
  return planned;
}

/** Both sides must be measured in the same way, so one side's need is enough. */
function inOwnHarness(path: string, sides: TrialSide[], filters: string[]): PlannedTrials | null {
  const files = sides.flatMap((side) => fileOf(side, path) ?? []);
  const last = files.at(-1);
  const needed = files.map(({ ownHarness }) => ownHarness?.neededBecause).findLast(Boolean);
  const isRefused = last?.list instanceof StepError && last.list.code !== 'machine';
  if (!last?.ownHarness || !(needed || isRefused)) return null;
  const { name, run, output, format } = last.ownHarness;
  const reason = needed ?? "it doesn't load without it";
  return {
    trials: commandTrial({ run, output, format, env: last.entry.env }, sides, filters, path),
    warnings: [
      `${path} ran in whole launches of the repository's ${name}, which is less precise than slices, because ${reason}.`,
    ],
  };
}

async function inSlices(path: string, having: TrialSide[], runner: Runner): Promise<PlannedTrials> {
  const last = having.at(-1);
  const error = last && loadErrorOf(last, path);
  const broken = having.flatMap((one) => (loadErrorOf(one, path) ? one.side : []));
  if (error) return { trials: [failedTrial(path, failureOf('load', broken, error))] };

  const sides: TrialSide[] = [];
  const warnings: string[] = [];
  let baseFailure: Failure | undefined;
  for (const one of having) {
    const first = loadErrorOf(one, path);
    const own = first && first.code !== 'machine' && (await one.withOwnFiles?.());
    if (own) warnings.push(ownFilesWarning(one.side, [path]));
    const lasting = loadErrorOf(own || one, path);
    if (!lasting) sides.push({ ...(own || one), role: one.role });
    else baseFailure = failureOf('load', [one.side], lasting);
  }
  const trials = slicedTrials(sides, runner, path).map((trial) =>
    baseFailure ? withFailedBase(trial, baseFailure) : trial,
  );
  return { trials, warnings, unsharedFiles: warnings.length > 0 ? [path] : [] };
}
