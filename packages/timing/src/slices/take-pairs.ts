import type { Result, Role } from '@perfbot/contracts';
import { dueLook, nextLookAt, plannedCounts } from '@perfbot/stats';
import type { Method } from '../method.js';
import { countRows, hasCounts } from './counts.js';
import { describeAlone, isChange, isSettled, judgePairs } from './judge.js';
import type { Pair } from './side-launch.js';

const LAUNCHES_ALONE = 5;

export interface TimedPair {
  pair: Pair;
  /** For which it held its core. */
  seconds: number;
}

/** Measures the pair of this number, given those that have ended. */
export type NextPair = (pairs: Pair[], index: number) => Promise<TimedPair>;

export interface Measurement {
  results: Result[];
  pairs: Pair[];
  /** What the launches said of themselves. */
  warnings: string[];
  /** For which the pairs held their cores. */
  seconds: number;
}

export type Judging = Pick<Method, 'rule' | 'errorRate' | 'budgetSeconds'> &
  Partial<Pick<Method, 'deadline'>> & { spareCores?: { count: number } };

interface Stopping {
  mostPairs?: number;
  /** Only `same` is of use, so it stops once that is unlikely. */
  givesUpOnSame?: boolean;
}

/** A benchmark's pairs so far, and the time that they took. */
class Pairs {
  readonly all: Pair[] = [];
  #seconds = 0;

  constructor(
    private readonly nextPair: NextPair,
    private readonly method: Judging,
  ) {}

  get isOutOfTime(): boolean {
    return this.#seconds >= this.method.budgetSeconds || this.method.deadline?.secondsWithin(1) === 0;
  }

  /** As many at once as there are cores for. All are waited for, or the quick ones would be favoured. */
  async addTowards(total: number): Promise<void> {
    const before = [...this.all];
    const length = Math.max(1, Math.min(total - before.length, this.method.spareCores?.count ?? 1));
    const started = Array.from({ length }, (_, index) => this.nextPair(before, before.length + index));
    await Promise.allSettled(started);
    for (const { pair, seconds } of await Promise.all(started)) {
      this.all.push(pair);
      this.#seconds += seconds;
    }
  }

  measurement(results: Result[]): Measurement {
    const warnings = this.all.flat().flatMap((launch) => launch.warnings);
    return { results, pairs: this.all, warnings, seconds: this.#seconds };
  }
}

/** Measures pair after pair until a planned look decides, or the time is up. */
export async function comparePairs(
  name: string,
  nextPair: NextPair,
  method: Judging,
  { mostPairs = Infinity, givesUpOnSame = false }: Stopping = {},
): Promise<Measurement> {
  const { rule } = method;
  const pairs = new Pairs(nextPair, method);
  const { all } = pairs;
  await pairs.addTowards(1);
  // Half for the time, and half for all the counts.
  const errorRate = hasCounts(all) ? method.errorRate / 2 : method.errorRate;
  const isFarFromSame = (): boolean =>
    Math.abs(Math.log(judgePairs(name, all, 0, rule).ratio ?? 1)) > Math.log1p(rule.sameBound);
  for (;;) {
    await pairs.addTowards(Math.min(mostPairs, nextLookAt(all.length, errorRate)));
    const mustStop = all.length >= mostPairs || (givesUpOnSame && all.length >= 2 && isFarFromSame());
    const look = dueLook(all.length, errorRate, pairs.isOutOfTime, mustStop);
    if (!look) continue;
    const result = judgePairs(name, all, look.errorRate, rule);
    if (!look.isLast && !isSettled(result, rule)) continue;
    const counts = countRows(name, all, errorRate, rule);
    // A time can be `same` sooner than a count may be called a change.
    const isTooSoon = counts.some(isChange) && all.length < (plannedCounts(errorRate / counts.length)[0] ?? 0);
    if (look.isLast || !isTooSoon) return pairs.measurement([result, ...counts]);
  }
}

export async function measureAlone(
  name: string,
  role: Role,
  nextPair: NextPair,
  method: Judging,
): Promise<Measurement> {
  const pairs = new Pairs(nextPair, method);
  const { all } = pairs;
  await pairs.addTowards(1);
  while (all.length < LAUNCHES_ALONE && !pairs.isOutOfTime) await pairs.addTowards(LAUNCHES_ALONE);
  const time = describeAlone(name, all, role, method.rule);
  return pairs.measurement([time, ...countRows(name, all, method.errorRate, method.rule)]);
}
