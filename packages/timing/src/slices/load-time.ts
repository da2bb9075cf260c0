import type { Result, Role } from '@perfbot/contracts';
import { CPU_STEP_NS } from '@perfbot/sandbox';
import { estimate, median } from '@perfbot/stats';
import type { LaunchSamples, Pair } from './side-launch.js';

const ERROR_RATE = 0.02;
const LEAST = { ns: 1e6, share: 0.05 };
/** As shares of the base's usual call. */
const ONCE = { mostBaseFirst: 2, leastHeadFirst: 0.8, mostHeadLater: 0.1 };

const loadOf = ({ loadNs = 0 }: LaunchSamples): number => loadNs;
const firstCallOf = ({ warmUp: [first] }: LaunchSamples): number => first?.costNs ?? 0;
const startOf = (samples: LaunchSamples): number => loadOf(samples) + firstCallOf(samples);

/** A table is as often made on first use. But where one call's work has moved, the first call's gain hides the loss. */
const STRETCHES = [
  { words: 'loading, the set-up and the first call', timeOf: startOf },
  { words: 'loading and the set-up', timeOf: loadOf },
];

/** Says what a faster head pays before its calls are timed. */
export function warningsOnLoadTime(row: Result, pairs: Pair[]): string[] {
  const { verdict, difference } = row;
  if (verdict !== 'better' || !difference) return [];
  const rounded = (amount: number): string => Number(amount.toPrecision(2)).toLocaleString('en');
  for (const { words, timeOf } of STRETCHES) {
    const longerNs = sureIncrease(pairs, timeOf);
    if (longerNs === null) continue;
    const calls = Math.ceil(longerNs / -difference);
    return [
      `Work may have moved to load time: ${words} take ${rounded(longerNs / 1e6)} ms longer. It takes about ${rounded(calls)} ${calls === 1 ? 'call' : 'calls'} to win that back.`,
    ];
  }
  return worksOnlyOnce(row, pairs)
    ? ['Work may have moved to load time, or into a cache: the first call is no faster, and only later ones gain.']
    : [];
}

/** As with a static initialiser. Where the base's first call is slow too, compiling could be all that it shows. */
function worksOnlyOnce({ base, head }: Result, pairs: Pair[]): boolean {
  if (base === null || head === null || base < LEAST.ns || head > ONCE.mostHeadLater * base) return false;
  const firstOf = (role: Role): number =>
    median(pairs.flat().flatMap((samples) => (samples.role === role ? [firstCallOf(samples)] : [])));
  return firstOf('base') <= ONCE.mostBaseFirst * base && firstOf('head') >= ONCE.leastHeadFirst * firstOf('base');
}

function sureIncrease(pairs: Pair[], timeOf: (samples: LaunchSamples) => number): number | null {
  const times = pairs.flatMap(([base, head]) => (base && head ? [{ base: timeOf(base), head: timeOf(head) }] : []));
  const { value, interval } = estimate(
    times.map(({ base, head }) => head - base),
    ERROR_RATE,
  );
  const least = Math.max(LEAST.ns, 2 * CPU_STEP_NS, LEAST.share * median(times.map(({ base }) => base)));
  return interval[0] > 0 && value >= least ? value : null;
}
