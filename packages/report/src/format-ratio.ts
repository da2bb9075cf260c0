import type { Report } from '@perfbot/contracts';

type Rule = Report['rule'];
type Interval = [number, number];

const MAX_DECIMALS = 4;
// Far below the last decimal shown, and far above the error of floating point.
const HAIR = 1e-9;

interface Bounds {
  change: Interval;
  same: Interval;
}

/** The rule is symmetric on the log scale: the mirror of 1.03 is 1 / 1.03. */
function ruleBounds({ changeBound, sameBound }: Rule): Bounds {
  return { change: [1 / (1 + changeBound), 1 + changeBound], same: [1 / (1 + sameBound), 1 + sameBound] };
}

/** What a reader has in mind: the mirror of 1.03 is 0.97. */
function everydayBounds({ changeBound, sameBound }: Rule): Bounds {
  return { change: [1 - changeBound, 1 + changeBound], same: [1 - sameBound, 1 + sameBound] };
}

/** The verdict that an interval suggests, giving an end that lies on a bound the `benefit` of the doubt. */
function readingOf([low, high]: Interval, { change, same }: Bounds, benefit: number): string {
  if (low + benefit > change[1]) return 'above';
  if (high - benefit < change[0]) return 'below';
  return low + benefit >= same[0] && high - benefit <= same[1] ? 'within' : 'undecided';
}

function round(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}

/** An end that rounds onto a bound or over it, even at the most decimals, steps back to its own side. */
function roundOffBounds(end: number, decimals: number, { change, same }: Bounds): number {
  const rounded = round(end, decimals);
  const reached = [...change, ...same].find((bound) => (rounded - bound) * Math.sign(end - bound) < HAIR);
  return reached === undefined ? rounded : rounded + Math.sign(end - reached) * 10 ** -decimals;
}

function roundInterval(interval: Interval, fewest: number, rule: Rule): { ends: Interval; decimals: number } {
  const [low, high] = interval;
  const readsTrue = (ends: Interval): boolean =>
    [ruleBounds(rule), everydayBounds(rule)].every((bounds) =>
      [HAIR, -HAIR].every((benefit) => readingOf(ends, bounds, benefit) === readingOf(interval, bounds, 0)),
    );
  let decimals = fewest;
  for (; decimals < MAX_DECIMALS; decimals++) {
    const ends: Interval = [round(low, decimals), round(high, decimals)];
    if (readsTrue(ends)) return { ends, decimals };
  }
  const bounds = ruleBounds(rule);
  return { ends: [roundOffBounds(low, decimals, bounds), roundOffBounds(high, decimals, bounds)], decimals };
}

function fewestDecimals(ratio: number, rule: Rule): number {
  if (ratio >= 100) return 0;
  if (ratio > 0 && ratio < 0.1) return Math.min(9, 1 - Math.floor(Math.log10(ratio)));
  return rule.changeBound < 0.01 ? 3 : 2;
}

/** Uses the fewest decimals at which the interval still reads as it does unrounded, against the rule's bounds. */
export function formatRatio(
  ratio: number,
  interval: Interval | null,
  rule: Rule,
): { ratio: string; interval: string | null } {
  const fewest = fewestDecimals(ratio, rule);
  const { ends, decimals } = roundInterval(interval ?? [ratio, ratio], fewest, rule);
  const [low, high] = ends;
  const isInside = interval === null || (interval[0] <= ratio && ratio <= interval[1]);
  const shown = isInside ? Math.min(high, Math.max(low, ratio)) : ratio;
  const isExact = interval === null || interval[0] === interval[1];
  return {
    ratio: shown.toFixed(decimals),
    interval: isExact ? null : `${low.toFixed(decimals)}–${high.toFixed(decimals)}`,
  };
}
