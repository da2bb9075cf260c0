import { type Estimate, middleOf } from './summary.js';

/** With fewer values, even all of one sign would not be rare enough. */
export function fewestRankedValues(errorRate: number): number {
  return Math.ceil(1 - Math.log2(errorRate));
}

/**
 * The Hodges-Lehmann estimate with its exact signed-rank interval. It assumes only that the errors are symmetric,
 * which the difference of two launches of the same code is, however spiked or two-humped the launches are.
 */
export function signedRankEstimate(values: number[], errorRate: number): Estimate {
  const averages = new Float64Array((values.length * (values.length + 1)) / 2);
  for (let first = 0, next = 0; first < values.length; first++) {
    for (let second = first; second < values.length; second++)
      averages[next++] = ((values[first] ?? 0) + (values[second] ?? 0)) / 2;
  }
  averages.sort();
  const cut = criticalRankSum(values.length, errorRate / 2);
  return {
    value: middleOf(averages),
    interval: cut < 0 ? [-Infinity, Infinity] : [averages[cut] ?? -Infinity, averages.at(-1 - cut) ?? Infinity],
  };
}

/** The largest rank sum whose lower tail holds at most `tail`, or -1. */
function criticalRankSum(count: number, tail: number): number {
  let cumulative = 0;
  const firstBeyond = rankSumChances(count).findIndex((chance) => {
    cumulative += chance;
    return cumulative > tail;
  });
  return Math.max(-1, firstBeyond - 1);
}

const distributions = new Map<number, Float64Array>();

/** The chance of each sum of the ranks 1 to `count`, when a coin decides whether each one counts. */
function rankSumChances(count: number): Float64Array {
  if (count === 0) return Float64Array.of(1);
  let chances = distributions.get(count);
  if (!chances) {
    const fewer = rankSumChances(count - 1);
    chances = Float64Array.from(
      { length: fewer.length + count },
      (_, rankSum) => ((fewer[rankSum] ?? 0) + (fewer[rankSum - count] ?? 0)) / 2,
    );
    distributions.set(count, chances);
  }
  return chances;
}
