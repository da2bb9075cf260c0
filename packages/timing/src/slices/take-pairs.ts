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
}

type Judging = Pick<Method, 'rule' | 'errorRate' | 'budgetSeconds'>;

/** Measures pair after pair until a planned look decides, or the time is up. */
export async function comparePairs(name: string, nextPair: NextPair, method: Judging): Promise<Measurement> {
  const isOutOfTime = startClock(method);
  const pairs = [await nextPair([])];
  // Half for the time, and half for all the counts.
  const errorRate = hasCounts(pairs) ? method.errorRate / 2 : method.errorRate;
  for (;;) {
    pairs.push(await nextPair(pairs));
    const look = dueLook(pairs.length, errorRate, isOutOfTime());
    if (!look) continue;
    const result = judgePairs(name, pairs, look.errorRate, method.rule);
    if (!look.isLast && result.verdict === 'inconclusive') continue;
    return { results: [result, ...countRows(name, pairs, errorRate, method.rule)], pairs };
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
  return { results: [time, ...countRows(name, pairs, method.errorRate, method.rule)], pairs };
}

function startClock({ budgetSeconds }: Judging): () => boolean {
  const deadline = performance.now() + budgetSeconds * 1000;
  return () => performance.now() >= deadline;
}
