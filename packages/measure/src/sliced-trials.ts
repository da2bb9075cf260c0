import { type Benchmark, StepError } from '@perfbot/harness';
import type { Failure } from '@perfbot/results';
import { type JobContext, JobFailure } from './job-context.js';
import type { Stage } from './stage.js';
import { compare, type Measurement, type Method, measureAlone } from './timing/benchmark.js';
import { emptyResult } from './timing/judge.js';
import { type Contender, type Pair, SideError } from './timing/pair.js';
import { type Cast, type Findings, noFindings, type Trial } from './trial.js';

type Entrant = Contender & { stage: Stage; benchmark: Benchmark };

/** Where a stage keeps the benchmarks of a snippet, or of one file. */
export interface Shelf {
  /** Goes before each name in the report. */
  prefix: string;
  benchmarksOf(stage: Stage): Benchmark[];
}

export const CATALOGUE: Shelf = { prefix: '', benchmarksOf: ({ catalogue }) => catalogue.benchmarks };

/** A trial for each benchmark that any side has. Rows keep the head's order, and removed ones come last. */
export function slicedTrials(context: JobContext, everyone: Cast, { prefix, benchmarksOf }: Shelf): Trial[] {
  const indexes = new Map<Stage, Map<string, Benchmark>>();
  const entrantsOf = (cast: Cast, name: string): Entrant[] =>
    cast.flatMap(({ role, stage }) => {
      const index = indexes.get(stage) ?? new Map(benchmarksOf(stage).map((one) => [one.name, one]));
      indexes.set(stage, index);
      const benchmark = index.get(name);
      return benchmark ? [{ role, stage, benchmark, launcher: { ...stage.launcher, program: benchmark.program } }] : [];
    });
  const names = new Set(everyone.toReversed().flatMap(({ stage }) => benchmarksOf(stage).map(({ name }) => name)));
  return [...names].map((name) => {
    const cast = entrantsOf(everyone, name);
    return {
      name: prefix + name,
      cast,
      isUncertain: cast.length === 2,
      subjects: [{ kind: 'sliced', name: prefix + name, cast }],
      async measure(now, method) {
        const { results, pairs } = await measureSliced(context, name, entrantsOf(now, name), method);
        return {
          ...noFindings(),
          results: results.map((result) => ({ ...result, name: prefix + name })),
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
  const hasOwnEngine = first?.benchmark.hasOwnEngine;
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
    const own = { ...method, hasOwnEngine };
    return await (first && !second ? measureAlone(name, first, own) : compare(name, contenders, own));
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
