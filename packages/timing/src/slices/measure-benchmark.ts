import { type Failure, failureOf, type Result, StepError } from '@perfbot/contracts';
import type { ListedBenchmark, WarmUp } from '@perfbot/harnesses';
import type { ComparedSide } from '../built-side.js';
import { type Method, MustRunAlone } from '../method.js';
import { asSkipped, emptyTrialResult, failedResult, type TrialResult } from '../trial-result.js';
import { checkFirstCalls } from './first-calls.js';
import { emptyResult } from './judge.js';
import { SkipError } from './launch.js';
import { launchPairs } from './launch-pairs.js';
import { compareOverLayouts } from './layouts.js';
import { warningsOnLoadTime } from './load-time.js';
import { onCore } from './on-core.js';
import { type Pair, SideError } from './side-launch.js';
import { measureAlone } from './take-pairs.js';

/** A side, with its own copy of a benchmark. */
export type SlicedSide = ComparedSide & ListedBenchmark;

type SlicingMethod = Method & { warmUp: WarmUp };

/** Never rejects for a broken benchmark: that gives a failed row, with the number of the side that works. */
export async function measureBenchmark(name: string, sides: SlicedSide[], method: SlicingMethod): Promise<TrialResult> {
  const [first, second] = sides;
  if (second && second.ownEngine !== first?.ownEngine) {
    const message = `Only one side's job needs ${first?.ownEngine ?? second.ownEngine}'s own engine, so their times can't be compared.`;
    return failedResult(name, failureOf('measure', [], new StepError(message)));
  }
  try {
    const needs = {
      warmUp: method.warmUp,
      hasOwnEngine: Boolean(first?.ownEngine),
      needsSeveralCores: sides.some((one) => one.needsSeveralCores),
    };
    const nextPair = launchPairs(name, sides, needs, method);
    const {
      results,
      pairs,
      warnings: ofLaunches,
    } = await (first && !second
      ? measureAlone(name, first.role, (pairs) => nextPair(pairs), method)
      : compareOverLayouts(name, sides, nextPair, method));
    const { outputsDiffer, warnings } = await onCore(sides, method, false, (placed) =>
      checkFirstCalls(name, placed, method.budgetSeconds / 4),
    );
    const onTime = (row: Result): string[] =>
      row.metric === 'time' ? [...warnings, ...warningsOnLoadTime(row, pairs)] : [];
    return {
      ...emptyTrialResult(),
      results: results.map((row) => ({ ...row, outputsDiffer, warnings: [...onTime(row), ...row.warnings] })),
      warnings: ofLaunches,
      samples: samplesOf(name, pairs),
    };
  } catch (error) {
    // Beside other pairs, a failure may be their doing, and the caller tries again without them.
    if (error instanceof SideError && method.spareCores && !(error.cause instanceof SkipError))
      throw new MustRunAlone('It failed.', { cause: error.cause });
    if (error instanceof SideError) return measureOtherSide(name, sides, error, method);
    throw error;
  }
}

async function measureOtherSide(
  name: string,
  sides: SlicedSide[],
  error: SideError,
  method: SlicingMethod,
): Promise<TrialResult> {
  const failed = sides.filter(({ role }) => role === error.role).map(({ side }) => side);
  const failure = failureOf('measure', failed, error.cause);
  const others = sides.filter(({ role }) => role !== error.role);
  const rest = others.length > 0 ? await measureBenchmark(name, others, method) : emptyTrialResult();
  if (error.cause instanceof SkipError && failed[0]) {
    const row = asSkipped(rest.results[0] ?? emptyResult(name, 'skipped'), failed[0]);
    return {
      ...rest,
      results: [{ ...row, warnings: [...new Set([...row.warnings, error.cause.message])].filter(Boolean) }],
    };
  }
  const other = rest.results[0] ?? emptyResult(name, 'failed');
  const alsoFailed = other.failure?.sides ?? [];
  // Where both sides fail, the head's reason is the one that its author can act on.
  const both: Failure =
    error.role === 'head'
      ? { ...failure, sides: [...alsoFailed, ...failed] }
      : { ...(other.failure ?? failure), sides: [...failed, ...alsoFailed] };
  return { ...rest, results: [{ ...other, verdict: 'failed', failure: both }] };
}

function samplesOf(benchmark: string, pairs: Pair[]): TrialResult['samples'] {
  return pairs.flatMap((launches, pair) =>
    launches.flatMap(({ role: side, warmUp, measured, empty }) => {
      const phases = [
        ['warm-up', warmUp],
        ['measure', measured],
        ['empty', empty],
      ] as const;
      return phases.flatMap(([phase, slices]) =>
        slices.map(({ operations, wallNs, costNs }) => ({ benchmark, pair, side, phase, operations, wallNs, costNs })),
      );
    }),
  );
}
