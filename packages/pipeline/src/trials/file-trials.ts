import { type Benchmark, slicingOf } from '@perfbot/config';
import { type Failure, failureOf, StepError } from '@perfbot/contracts';
import type { Runner } from '@perfbot/harnesses';
import type { Notes } from '../notes.js';
import { knownList, type LoadedFile, prefixOf } from '../steps/benchmark-files.js';
import type { ListedSide } from '../steps/list-side.js';
import { commandTrial } from './command-trial.js';
import { cutShort } from './cut-short.js';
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
  const { list, ownList, ownHarness } = fileOf(side, path) ?? {};
  // Where slices could never load it, their error says nothing.
  if (ownHarness?.neededBecause && ownList instanceof StepError) return ownList;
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
    const mayLeaveOut = entry.optional && files.some((file) => hasBenchmarks(knownList(file) ?? file.list));
    planned.push(
      inOwnHarness(path, having, filters) ??
        (mayLeaveOut ? await leftOut(path, having) : null) ??
        (await inSlices(path, having, runner)),
    );
  }
  return planned;
}

/** Both sides must be measured in the same way, so one side's need is enough. It follows "because". */
function needOfOwnHarness(files: LoadedFile[]): string | undefined {
  const last = files.at(-1);
  if (!last?.ownHarness || !knownList(last)) return undefined;
  const needed = files.map(({ ownHarness }) => ownHarness?.neededBecause).findLast(Boolean);
  if (needed) return needed;
  if (!(last.list instanceof StepError)) return undefined;
  const { excerpt, message } = last.list;
  const [cause] = (excerpt || message).replace(/^\W*\[ERROR\] /, '').split('\n', 1);
  return `it doesn't load in slices: ${cause?.slice(0, MAX_CAUSE).replace(/\.$/, '')}`;
}

function inOwnHarness(path: string, sides: TrialSide[], filters: string[]): PlannedTrials | null {
  const files = sides.flatMap((side) => fileOf(side, path) ?? []);
  const [last, reason] = [files.at(-1), needOfOwnHarness(files)];
  if (!last?.ownHarness || !reason) return null;
  const lists = files.map(knownList);
  const chosen = [...new Set(lists.flatMap((list) => list?.benchmarks.map(({ name }) => name) ?? []))];
  if (chosen.length === 0) return { trials: [] };
  const { name, run, output, format, omitsPath } = last.ownHarness;
  const isAll = lists.every((list) => !list?.unmatched.length);
  const command = {
    run: run(chosen, isAll),
    output,
    format,
    env: last.entry.env,
    ...(omitsPath && { name: prefixOf(path) }),
  };
  const names = chosen.map((one) => prefixOf(path) + one);
  const having = sides.filter((side, index) => lists[index]?.benchmarks.length !== 0 || cutShort(side, sides, path));
  return {
    trials: commandTrial(command, having, filters, path).map((trial) => ({ ...trial, names })),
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
