import type { Result } from '@perfbot/results';
import { estimate, median } from '@perfbot/stats';
import type { Pair, Track } from './pair.js';

const ERROR_RATE = 0.02;
const LEAST = { ns: 1e6, share: 0.05 };

const loadOf = ({ loadNs = 0 }: Track): number => loadNs;
const startOf = (track: Track): number => loadOf(track) + (track.warmUp[0]?.costNs ?? 0);

/** A table is as often made on first use. But where one call's work has moved, the first call's gain hides the loss. */
const STRETCHES = [
  { words: 'loading, the set-up and the first call', timeOf: startOf },
  { words: 'loading and the set-up', timeOf: loadOf },
];

/** Says what a faster head pays before its calls are timed. */
export function warningsOnLoadTime({ verdict, difference }: Result, pairs: Pair[]): string[] {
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
  return [];
}

function sureIncrease(pairs: Pair[], timeOf: (track: Track) => number): number | null {
  const times = pairs.flatMap(([base, head]) => (base && head ? [{ base: timeOf(base), head: timeOf(head) }] : []));
  const { value, interval } = estimate(
    times.map(({ base, head }) => head - base),
    ERROR_RATE,
  );
  const least = Math.max(LEAST.ns, LEAST.share * median(times.map(({ base }) => base)));
  return interval[0] > 0 && value >= least ? value : null;
}
