import type { Result } from '@perfbot/results';
import { estimate, median } from '@perfbot/stats';
import type { Pair, Track } from './pair.js';

const ERROR_RATE = 0.02;
const LEAST = { ns: 1e6, share: 0.05 };

/** The first call too, since a table is as often made on first use. */
const startOf = ({ loadNs = 0, warmUp: [first] }: Track): number => loadNs + (first?.costNs ?? 0);

/** Says what a faster head pays before its calls are timed. */
export function warningsOnLoadTime({ verdict, difference }: Result, pairs: Pair[]): string[] {
  if (verdict !== 'better' || !difference) return [];
  const starts = pairs.flatMap(([base, head]) => (base && head ? [{ base: startOf(base), head: startOf(head) }] : []));
  const { value, interval } = estimate(
    starts.map(({ base, head }) => head - base),
    ERROR_RATE,
  );
  if (interval[0] <= 0 || value < Math.max(LEAST.ns, LEAST.share * median(starts.map(({ base }) => base)))) return [];
  const rounded = (amount: number): string => Number(amount.toPrecision(2)).toLocaleString('en');
  const calls = Math.ceil(value / -difference);
  return [
    `Work may have moved to load time: loading, the set-up and the first call take ${rounded(value / 1e6)} ms longer. It takes about ${rounded(calls)} ${calls === 1 ? 'call' : 'calls'} to win that back.`,
  ];
}
