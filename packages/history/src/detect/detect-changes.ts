import { median } from '@perfbot/stats';
import type { Change, DetectOptions } from './change.js';

/** How far one result usually lies from its level, as a share. Steps and spikes don't count. */
export function noiseOf(values: (number | null)[]): number {
  const present = values.filter((value): value is number => Number.isFinite(value));
  const moves = present.slice(1).map((value, row) => {
    const last = present[row] ?? value;
    return value === last ? 0 : (2 * Math.abs(value - last)) / (Math.abs(value) + Math.abs(last));
  });
  return moves.length === 0 ? 0 : median(moves) / 0.954;
}

/** The changes of level in a series, oldest first. Null is a row with no value. */
export function detectChanges(values: (number | null)[], options: DetectOptions = {}): Change[] {
  const rows = values.flatMap((value, row) => (Number.isFinite(value) ? [row] : []));
  const present = rows.map((row) => values[row] as number);
  const noise = options.exact ? 0 : noiseOf(present);
  const minRows = options.minRows ?? (noise === 0 ? 1 : 3);
  const least = options.minChange ?? Math.min(0.05, Math.max(0.01, 3 * noise));

  const split = (start: number, end: number): Change[] => {
    let [best, bestCost] = [-1, Infinity];
    for (let at = start + minRows; at <= end - minRows; at++) {
      const cost = spread(present.slice(start, at)) + spread(present.slice(at, end));
      if (cost < bestCost) [best, bestCost] = [at, cost];
    }
    if (best === -1) return [];
    const [before, after] = [median(present.slice(start, best)), median(present.slice(best, end))];
    const size = before === after ? 0 : Math.abs(after - before) / Math.min(Math.abs(before), Math.abs(after));
    const score = size / (Math.max(noise, 1e-6) * Math.sqrt(1 / (best - start) + 1 / (end - best)));
    if (size < least || score < 6) return [];
    const reason = `The level moved by ${(100 * size).toFixed(1)}%, and ${(100 * least).toFixed(1)}% is needed.`;
    const change: Change = {
      kind: 'step',
      index: rows[best] as number,
      from: rows[best - 1] as number,
      before,
      after,
      ratio: after / before >= 0 && before !== 0 ? after / before : null,
      checks: [{ name: 'size', passed: true, numbers: { size, least }, reason }],
    };
    return [...split(start, best), change, ...split(best, end)];
  };
  return split(0, present.length).filter(({ index }) => index >= values.length - (options.recent ?? Infinity));
}

function spread(values: number[]): number {
  const centre = median(values);
  return values.reduce((total, value) => total + Math.abs(value - centre), 0);
}
