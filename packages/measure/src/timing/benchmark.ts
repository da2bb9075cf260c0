import type { Harness } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { dueLook, type Rule } from '@perfbot/stats';
import { countRows } from './counts.js';
import { measureEnginePair } from './engine-pair.js';
import { describeAlone, judgePairs } from './judge.js';
import { nextPace, withinBudget } from './pace.js';
import { type Contender, measurePair, type Pace, type Pair } from './pair.js';

const LAUNCHES_ALONE = 5;

export interface Method {
  rule: Rule;
  /** This benchmark's share of the report's error rate. */
  errorRate: number;
  budgetSeconds: number;
  warmUp: Harness['warmUp'];
  /** Whole launches of the harness's own engine take the place of slices. */
  hasOwnEngine?: boolean;
}

export interface Measurement {
  results: Result[];
  pairs: Pair[];
}

/** Measures pair after pair until a planned look decides, or the time is up. Rejects with a `SideError`. */
export async function compare(name: string, contenders: Contender[], method: Method): Promise<Measurement> {
  const isOutOfTime = startClock(method);
  const pairs: Pair[] = [];
  for (;;) {
    await addPair(pairs, name, contenders, method);
    const look = dueLook(pairs.length, method.errorRate, isOutOfTime());
    if (!look) continue;
    const result = judgePairs(name, pairs, look.errorRate, method.rule);
    if (!look.isLast && result.verdict === 'inconclusive') continue;
    return { results: [result, ...countRows(name, pairs, method.errorRate, method.rule)], pairs };
  }
}

export async function measureAlone(name: string, contender: Contender, method: Method): Promise<Measurement> {
  const isOutOfTime = startClock(method);
  const pairs: Pair[] = [];
  while (pairs.length === 0 || (pairs.length < LAUNCHES_ALONE && !isOutOfTime()))
    await addPair(pairs, name, [contender], method);
  const time = describeAlone(name, pairs, contender.role, method.rule);
  return { results: [time, ...countRows(name, pairs, method.errorRate, method.rule)], pairs };
}

function startClock({ budgetSeconds }: Method): () => boolean {
  const deadline = performance.now() + budgetSeconds * 1000;
  return () => performance.now() >= deadline;
}

async function addPair(pairs: Pair[], name: string, contenders: Contender[], method: Method): Promise<void> {
  const isFirst = pairs.length === 0;
  const pace = (): Pace => withinBudget(nextPace(pairs, method.warmUp, method.rule), method.budgetSeconds);
  pairs.push(
    await (method.hasOwnEngine
      ? measureEnginePair(contenders, name, isFirst)
      : measurePair(contenders, name, pace(), isFirst)),
  );
}
