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

export interface PlannedTrials extends Notes {
  trials: Trial[];
}

const fileOf = (side: ListedSide, path: string): LoadedFile | undefined =>
  side.benchmarkFiles.find((one) => one.path === path);

function loadErrorOf(side: ListedSide, path: string): StepError | null {
  const list = fileOf(side, path)?.list;
  return list instanceof StepError ? list : null;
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
    planned.push(inOwnHarness(path, having, filters) ?? (await inSlices(path, having, runner)));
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
