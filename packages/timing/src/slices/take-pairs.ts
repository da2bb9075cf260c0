import type { Result, Role } from '@perfbot/contracts';
import { dueLook } from '@perfbot/stats';
import type { Method } from '../method.js';
import { countRows, hasCounts } from './counts.js';
import { describeAlone, judgePairs } from './judge.js';
import type { Pair } from './side-launch.js';

const LAUNCHES_ALONE = 5;

/** Measures one more pair, given those before it. */
export type NextPair = (pairs: Pair[]) => Promise<Pair>;

export interface Measurement {
  results: Result[];
  pairs: Pair[];
  /** What the launches said of themselves. */
  warnings: string[];
}

export type Judging = Pick<Method, 'rule' | 'errorRate' | 'budgetSeconds'>;

interface Stopping {
  mostPairs?: number;
  /** Only `same` is of use, so it stops once that is unlikely. */
  givesUpOnSame?: boolean;
  /** Time so far that is not the benchmark's. */
  pausedMs?: () => number;
}

const warningsOf = (pairs: Pair[]): string[] => pairs.flat().flatMap(({ warnings }) => warnings);

/** Measures pair after pair until a planned look decides, or the time is up. */
export async function comparePairs(
  name: string,
  nextPair: NextPair,
  method: Judging,
  { mostPairs = Infinity, givesUpOnSame = false, pausedMs }: Stopping = {},
): Promise<Measurement> {
  const { rule } = method;
  const isOutOfTime = startClock(method, pausedMs);
  const pairs = [await nextPair([])];
  // Half for the time, and half for all the counts.
  const errorRate = hasCounts(pairs) ? method.errorRate / 2 : method.errorRate;
  const isFarFromSame = (): boolean =>
    Math.abs(Math.log(judgePairs(name, pairs, 0, rule).ratio ?? 1)) > Math.log1p(rule.sameBound);
  for (;;) {
    pairs.push(await nextPair(pairs));
    const mustStop = pairs.length >= mostPairs || (givesUpOnSame && pairs.length >= 3 && isFarFromSame());
    const look = dueLook(pairs.length, errorRate, isOutOfTime(), mustStop);
    if (!look) continue;
    const result = judgePairs(name, pairs, look.errorRate, rule);
    if (!look.isLast && result.verdict === 'inconclusive') continue;
    return { results: [result, ...countRows(name, pairs, errorRate, rule)], pairs, warnings: warningsOf(pairs) };
  }
}

export async function measureAlone(
  name: string,
  role: Role,
  nextPair: NextPair,
  method: Judging,
): Promise<Measurement> {
  const isOutOfTime = startClock(method);
  const pairs: Pair[] = [];
  while (pairs.length === 0 || (pairs.length < LAUNCHES_ALONE && !isOutOfTime())) pairs.push(await nextPair(pairs));
  const time = describeAlone(name, pairs, role, method.rule);
  return {
    results: [time, ...countRows(name, pairs, method.errorRate, method.rule)],
    pairs,
    warnings: warningsOf(pairs),
  };
}

function startClock({ budgetSeconds }: Judging, pausedMs = (): number => 0): () => boolean {
  const deadline = performance.now() + budgetSeconds * 1000;
  return () => performance.now() - pausedMs() >= deadline;
}
