// Benchmarks that share a name are told apart only by their order, which a change may have shifted.
import { groupBy, median } from '@perfbot/stats';
import type { Samples, Series } from './samples.js';

/** A value has moved to another's place if it is this far from its own, and much nearer to the other's. */
const FAR = Math.log(1.1);
const NEARER = 3;
/** One was added or removed at the end if the others are all this near to their own values. */
const UNCHANGED = Math.log(1.02);

/** The parts that can't be paired with confidence, each with the reason. */
export function unpairedByOrder(base: Samples, head: Samples): Map<string | null, string> {
  const sharedNames = new Set(
    [base, head].flatMap(({ series }) => [...series.values()].flatMap(({ sharedPart }) => sharedPart ?? [])),
  );
  const [inBase, inHead] = [base, head].map(({ series }) =>
    groupBy(series.values(), ({ part, sharedPart }) => sharedPart ?? part),
  );
  const reasons = new Map<string | null, string>();
  for (const name of sharedNames) {
    const [bases, heads] = [inBase?.get(name), inHead?.get(name)];
    const doubt = bases && heads && doubtAbout(bases, heads);
    if (!doubt) continue;
    const reason = `Only their order tells the benchmarks named ${name} apart, and ${doubt}. Give each a name of its own.`;
    for (const { part } of [...bases, ...heads]) reasons.set(part, reason);
  }
  return reasons;
}

function doubtAbout(bases: Series[], heads: Series[]): string | null {
  const levelsOf = (all: Series[]): Map<string | null, number> =>
    new Map(
      all
        .filter(({ metric }) => metric === bases[0]?.metric)
        .map(({ part, values }) => [part, Math.log(median(values))]),
    );
  const [before, after] = [levelsOf(bases), levelsOf(heads)];
  const pairs = [...after].flatMap(([part, level]) => {
    const own = before.get(part);
    return own === undefined ? [] : [{ level, distance: Math.abs(level - own) }];
  });
  if (pairs.length < Math.max(before.size, after.size)) {
    const areOthersInPlace =
      pairs.length === Math.min(before.size, after.size) && pairs.every(({ distance }) => distance < UNCHANGED);
    return areOthersInPlace ? null : 'the two sides do not have the same ones in the same places';
  }
  const levels = [...before.values()];
  const hasMoved = pairs.some(
    ({ level, distance }) =>
      distance > FAR && levels.some((other) => Math.abs(level - other) < Math.min(FAR, distance / NEARER)),
  );
  return hasMoved ? 'their order may have changed' : null;
}
