import { type Benchmark, StepError } from '@perfbot/harness';
import type { Failure, Result, Sample } from '@perfbot/results';
import { type JobContext, JobFailure } from './job-context.js';
import type { Stage } from './stage.js';
import { compare, type Measurement, type Method, measureAlone } from './timing/benchmark.js';
import { emptyResult } from './timing/judge.js';
import { type Contender, type Pair, type Role, SideError } from './timing/pair.js';

/** One benchmark in one comparison, with the sides that have it. */
export interface Entry {
  comparison: number;
  name: string;
  contenders: (Contender & { stage: Stage; benchmark: Benchmark })[];
}

export function planEntries(comparison: number, base: Stage | null, head: Stage): Entry[] {
  const entries = new Map<string, Entry>();
  // The head goes first, so that rows keep its order and removed ones come last.
  for (const [role, stage] of [
    ['head', head],
    ['base', base],
  ] as [Role, Stage | null][]) {
    if (!stage) continue;
    for (const benchmark of stage.catalogue.benchmarks) {
      const { name, program } = benchmark;
      const entry = entries.get(name) ?? { comparison, name, contenders: [] };
      entry.contenders.unshift({ role, stage, benchmark, launcher: { ...stage.launcher, program } });
      entries.set(name, entry);
    }
  }
  return [...entries.values()];
}

/** Never rejects for a broken benchmark: that gives a failed row, with the number of the side that works. */
export async function measureEntry(
  context: JobContext,
  { name, contenders }: Entry,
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
    const rest =
      others.length > 0 ? await measureEntry(context, { comparison: 0, name, contenders: others }, method) : null;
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

export function unmeasured(name: string, jobSeconds: number): Result {
  const error = new StepError(
    `The job reached its time limit of ${jobSeconds} s before this benchmark. Use a filter.`,
    '',
    'time',
  );
  return { ...emptyResult(name, 'failed'), failure: new JobFailure('measure', [], error).failure };
}

export function samplesOf({ name, comparison }: Entry, pairs: Pair[]): Sample[] {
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
          comparison,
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
