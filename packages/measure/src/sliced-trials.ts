import { type Benchmark, type Catalogue, StepError } from '@perfbot/harness';
import type { Failure, Result } from '@perfbot/results';
import { type JobContext, JobFailure } from './job-context.js';
import { unpairedNamesakes } from './namesakes.js';
import { asSkipped } from './one-sided.js';
import type { Stage } from './stage.js';
import { compare, type Measurement, measureAlone } from './timing/benchmark.js';
import { checkFirstCalls } from './timing/first-calls.js';
import { emptyResult } from './timing/judge.js';
import { launchPairs } from './timing/launch-pairs.js';
import { warningsOnLoadTime } from './timing/load-time.js';
import type { Method } from './timing/method.js';
import { type Contender, type Pair, SideError } from './timing/pair.js';
import { type Cast, type Findings, failedTrial, noFindings, type Trial } from './trial.js';

type Entrant = Contender & { label: string; stage: Stage; benchmark: Benchmark };

/** Where a stage keeps the benchmarks of a snippet, or of one file. */
export interface Shelf {
  /** Goes before each name in the report. */
  prefix: string;
  catalogueOf(stage: Stage): Catalogue | null;
}

const NAMESAKES =
  "The sides have different numbers of benchmarks with this name, so they can't be paired. Give each its own name.";

export const CATALOGUE: Shelf = { prefix: '', catalogueOf: ({ catalogue }) => catalogue };

/** A trial for each benchmark that any side has. Rows keep the head's order, and removed ones come last. */
export function slicedTrials(context: JobContext, everyone: Cast, { prefix, catalogueOf }: Shelf): Trial[] {
  const benchmarksOf = (stage: Stage): Benchmark[] => catalogueOf(stage)?.benchmarks ?? [];
  const indexes = new Map<Stage, Map<string, Benchmark>>();
  const entrantsOf = (cast: Cast, name: string): Entrant[] =>
    cast.flatMap(({ role, stage }) => {
      const index = indexes.get(stage) ?? new Map(benchmarksOf(stage).map((one) => [one.name, one]));
      indexes.set(stage, index);
      const benchmark = index.get(name);
      if (!benchmark) return [];
      const launcher = { ...stage.launcher, program: benchmark.program };
      return [{ role, label: stage.side.label, stage, benchmark, launcher }];
    });
  const names = new Set(everyone.toReversed().flatMap(({ stage }) => benchmarksOf(stage).map(({ name }) => name)));
  const [before = [], after = []] = everyone.map(({ stage }) => benchmarksOf(stage).map(({ name }) => name));
  const unpaired = unpairedNamesakes(before, after);
  return [...names].map((name) => {
    if (unpaired.has(name))
      return failedTrial(prefix + name, new JobFailure('load', [], new StepError(NAMESAKES)).failure);
    const cast = entrantsOf(everyone, name);
    const skipping =
      cast.length < everyone.length && everyone.find(({ stage }) => catalogueOf(stage)?.skipped?.includes(name));
    return {
      name: prefix + name,
      cast,
      isUncertain: cast.length === 2,
      subjects: [{ kind: 'sliced', name: prefix + name, cast }],
      async measure(now, method) {
        const { results, pairs } = await measureSliced(context, name, entrantsOf(now, name), method);
        return {
          ...noFindings(),
          results: results.map((row) => ({
            ...(skipping ? asSkipped(row, skipping.stage.side) : row),
            name: prefix + name,
          })),
          warnings: pairs.flat().flatMap((track) => track.warnings),
          samples: samplesOf(prefix + name, pairs),
        };
      },
    };
  });
}

/** Never rejects for a broken benchmark: that gives a failed row, with the number of the side that works. */
async function measureSliced(
  context: JobContext,
  name: string,
  contenders: Entrant[],
  method: Method,
): Promise<Measurement> {
  const [first, second] = contenders;
  const hasOwnEngine = first?.benchmark.hasOwnEngine ?? false;
  if (second && second.benchmark.hasOwnEngine !== hasOwnEngine) {
    const error = new StepError(
      "Only one side's job needs BenchmarkDotNet's own engine, so their times can't be compared.",
    );
    return {
      results: [{ ...emptyResult(name, 'failed'), failure: new JobFailure('measure', [], error).failure }],
      pairs: [],
    };
  }
  try {
    const needsSeveralCores = contenders.some(({ benchmark }) => benchmark.needsSeveralCores);
    const nextPair = launchPairs(name, contenders, { hasOwnEngine, needsSeveralCores }, method);
    const { results, pairs } = await (first && !second
      ? measureAlone(name, first.role, nextPair, method)
      : compare(name, nextPair, method));
    const { outputsDiffer, warnings } = await checkFirstCalls(name, contenders, method.budgetSeconds / 4);
    const onTime = (row: Result): string[] =>
      row.metric === 'time' ? [...warnings, ...warningsOnLoadTime(row, pairs)] : [];
    return {
      results: results.map((row) => ({ ...row, outputsDiffer, warnings: [...onTime(row), ...row.warnings] })),
      pairs,
    };
  } catch (error) {
    context.job.signal.throwIfAborted();
    if (!(error instanceof SideError)) throw error;
    const sides = contenders.filter(({ role }) => role === error.role).map(({ stage }) => stage.side);
    const { failure } = new JobFailure('measure', sides, error.cause);
    const others = contenders.filter(({ role }) => role !== error.role);
    const rest = others.length > 0 ? await measureSliced(context, name, others, method) : null;
    const other = rest?.results[0] ?? emptyResult(name, 'failed');
    const alsoFailed = other.failure?.sides ?? [];
    // Where both sides fail, the head's reason is the one that its author can act on.
    const both: Failure =
      error.role === 'head'
        ? { ...failure, sides: [...alsoFailed, ...sides] }
        : { ...(other.failure ?? failure), sides: [...sides, ...alsoFailed] };
    return { results: [{ ...other, verdict: 'failed', failure: both }], pairs: rest?.pairs ?? [] };
  }
}

function samplesOf(name: string, pairs: Pair[]): Findings['samples'] {
  return pairs.flatMap((tracks, pair) =>
    tracks.flatMap(({ role, warmUp, measured, empty }) =>
      (
        [
          ['warm-up', warmUp],
          ['measure', measured],
          ['empty', empty],
        ] as const
      ).flatMap(([phase, slices]) =>
        slices.map(({ operations, wallNs, costNs }) => ({
          benchmark: name,
          pair,
          side: role,
          phase,
          operations,
          wallNs,
          costNs,
        })),
      ),
    ),
  );
}
