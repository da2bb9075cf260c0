import { type Failure, failureOf, StepError } from '@perfbot/contracts';
import { type BenchmarkList, type ListedBenchmark, type Runner, withVariables } from '@perfbot/harnesses';
import type { JobSandbox } from '@perfbot/sandbox';
import { asSkipped, measureBenchmark, type SlicedSide, unpairedDuplicates } from '@perfbot/timing';
import { prefixOf } from '../steps/benchmark-files.js';
import type { ListedSide } from '../steps/list-side.js';
import { cutShort } from './cut-short.js';
import { failedTrial, type Trial, type TrialSide, withFailedBase } from './trial.js';

const DUPLICATES =
  "The sides have different numbers of benchmarks with this name, so they can't be paired. Give each its own name.";

function withSharedSettings<Side extends ListedBenchmark>(sides: Side[]): Side[] {
  const all = sides.flatMap(({ settings }) => settings ?? []);
  if (all.length === 0) return sides;
  return sides.map((one) => ({
    ...one,
    program: withVariables(one.program, { PERFBOT_SETTINGS: JSON.stringify(all) }),
  }));
}

/**
 * A trial for each benchmark that any side has, in the snippet or project, or else in the file at `path`. Rows keep
 * the head's order, and removed ones come last.
 */
export function slicedTrials(everyone: TrialSide[], runner: Runner, path?: string): Trial[] {
  const prefix = path === undefined ? '' : prefixOf(path);
  function listOf(side: ListedSide): BenchmarkList | undefined {
    const list = path === undefined ? side.list : side.benchmarkFiles.find((file) => file.path === path)?.list;
    return list instanceof StepError ? undefined : list;
  }
  const indexes = new Map<JobSandbox, Map<string, ListedBenchmark>>();
  function indexOf(side: ListedSide): Map<string, ListedBenchmark> {
    const index = indexes.get(side.sandbox) ?? new Map(listOf(side)?.benchmarks.map((one) => [one.name, one]));
    indexes.set(side.sandbox, index);
    return index;
  }
  const having = (sides: TrialSide[], name: string): (TrialSide & SlicedSide)[] =>
    withSharedSettings(
      sides.flatMap((side) => {
        const benchmark = indexOf(side).get(name);
        return benchmark ? { ...side, ...benchmark } : [];
      }),
    );

  const names = everyone.map((side) => listOf(side)?.benchmarks.map(({ name }) => name) ?? []);
  const unpaired = unpairedDuplicates(names[0] ?? [], names[1] ?? []);
  return [...new Set(names.toReversed().flat())].map((own) => {
    const name = prefix + own;
    if (unpaired.has(own)) return failedTrial(name, failureOf('load', [], new StepError(DUPLICATES)));
    const sides = having(everyone, own);
    const isOrHolds = (skipped: string): boolean => `${own} > `.startsWith(`${skipped} > `);
    const skipping = sides.length < everyone.length && everyone.find((side) => listOf(side)?.skipped?.some(isOrHolds));
    function faultAmong(now: TrialSide[]): Failure | undefined {
      const lacking = now.find((side) => !indexOf(side).has(own));
      return lacking && !skipping && path !== undefined ? cutShort(lacking, now, path) : undefined;
    }
    const fault = faultAmong(everyone);
    if (fault && sides[0]?.role === 'base') return failedTrial(name, fault);
    const trial: Trial = {
      name,
      // A base that fails is given another try with its own files.
      sides: fault ? everyone : sides,
      isUncertain: sides.length === 2 || fault !== undefined,
      canShareMachine: fault === undefined,
      subjects: [{ kind: 'sliced', name, sides, runner }],
      async measure(now, method) {
        const found = await measureBenchmark(own, having(now, own), { ...method, warmUp: runner.warmUp });
        return {
          ...found,
          results: found.results.map((row) => ({ ...(skipping ? asSkipped(row, skipping.side) : row), name })),
          samples: found.samples.map((sample) => ({ ...sample, benchmark: name })),
        };
      },
    };
    return {
      ...trial,
      measure(now, method) {
        const failure = faultAmong(now);
        return (failure ? withFailedBase(trial, failure) : trial).measure(now, method);
      },
    };
  });
}
