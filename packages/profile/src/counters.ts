import type { Counter } from '@perfbot/contracts';
import { criticalT, mean, median, variance } from '@perfbot/stats';

export interface Count {
  name: string;
  unit: string;
  value: number;
}

const ERROR_RATE = 0.05;

/** The median of each side's launches. Of two counts with one name in a launch, the later stands. */
export function compareCounts(base: Count[][], head: Count[][], changeBound: number): Counter[] {
  const units = new Map([...base, ...head].flat().map(({ name, unit }) => [name, unit]));
  return [...units].map(([name, unit]) => {
    const valuesOf = (launches: Count[][]): number[] =>
      launches
        .flatMap((counts) => counts.findLast((count) => count.name === name)?.value ?? [])
        .map((value) => (unit === 'B' ? Math.round(value) : value));
    const [before, after] = [valuesOf(base), valuesOf(head)];
    const levelOf = (values: number[]): number | null =>
      values.length === 0 ? null : unit === 'B' ? Math.round(median(values)) : median(values);
    const isChange = differs(before, after, ERROR_RATE / units.size, changeBound);
    return { name, unit, base: levelOf(before), head: levelOf(after), isChange };
  });
}

function differs(before: number[], after: number[], errorRate: number, changeBound: number): boolean {
  if (Math.min(before.length, after.length) < 2) return false;
  const error = Math.sqrt(variance(before) / before.length + variance(after) / after.length);
  const margin = criticalT(before.length + after.length - 2, errorRate) * error;
  return Math.abs(mean(after) - mean(before)) - margin > changeBound * Math.min(mean(before), mean(after));
}
