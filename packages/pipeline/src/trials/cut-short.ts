// A side that lacks a benchmark may only have broken before it came to that one.
import { type Failure, failureOf, StepError } from '@perfbot/contracts';
import { knownList } from '../steps/benchmark-files.js';
import type { TrialSide } from './trial.js';

const headlineOf = (fault: string): string | undefined => fault.split('\n', 1)[0];

/** Why the benchmarks that only the other side has in this file can't be called added or removed. */
export function cutShort(side: TrialSide, both: TrialSide[], path: string): Failure | undefined {
  const other = both.find((one) => one !== side);
  const [file, othersFile] = [side, other].map((one) => one?.benchmarkFiles.find((each) => each.path === path));
  if (!file || !othersFile) return undefined;
  const failure = (error: unknown): Failure => failureOf('load', [side.side], error);
  const list = knownList(file);
  if (!list) return failure(file.list);

  const { faults = [], benchmarks, unmatched } = list;
  const isOneCopy = !both.some(({ hasOwnFiles }) => hasOwnFiles);
  const shared = new Set(knownList(othersFile)?.faults?.map(headlineOf));
  // Many files fail alike on both sides, on made-up results. The head is still not trusted to have come as far.
  const fault =
    faults.findLast((one) => !shared.has(headlineOf(one))) ??
    (isOneCopy && side.role === 'head' ? faults.at(-1) : undefined);
  if (fault !== undefined) return failure(new StepError('The file failed before it came to this benchmark.', fault));
  if (!isOneCopy || benchmarks.length + unmatched.length > 0) return undefined;
  return failure(
    new StepError('The file ended with no benchmarks, although the same file has some on the other side.'),
  );
}
