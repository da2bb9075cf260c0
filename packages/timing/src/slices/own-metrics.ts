// Rows for the figures that a benchmark reports by itself, such as comparisons a call.
import type { Result, Role } from '@perfbot/contracts';
import { counterDirectionOf } from '@perfbot/formats';
import { type Rule, sum } from '@perfbot/stats';
import { judgeSeries } from '../commands/judge-series.js';
import { isChange } from './judge.js';
import type { LaunchSamples, Pair } from './side-launch.js';

const UNDIRECTED =
  'It has changed, but its name does not say which way is better. End it in /op for a cost, or in /s for a rate.';
const TAKEN = ['time', 'allocated', 'allocations'];

export type OwnMetric = { name: string } & Record<Role, number[] | null>;

function meanOf({ measured }: LaunchSamples, name: string): number {
  const values = measured.map(({ metrics }) => metrics?.find((one) => one.name === name)?.value ?? Number.NaN);
  const weights = measured.map(({ operations }) => operations);
  return sum(values.map((value, index) => value * (weights[index] ?? 0))) / sum(weights);
}

/** Those that a side gave in every slice, with a value for each launch. */
export function ownMetricsOf(pairs: Pair[]): OwnMetric[] {
  const launches = pairs.flat();
  const names = new Set(launches.flatMap(({ measured }) => measured[0]?.metrics?.map(({ name }) => name) ?? []));
  function valuesOf(name: string, role: Role): number[] | null {
    const values = launches.filter((samples) => samples.role === role).map((samples) => meanOf(samples, name));
    return values.length > 0 && values.every(Number.isFinite) ? values : null;
  }
  return [...names]
    .map((name) => ({ name, base: valuesOf(name, 'base'), head: valuesOf(name, 'head') }))
    .filter(({ base, head }) => base || head);
}

export function ownMetricRow(
  name: string,
  { name: own, base, head }: OwnMetric,
  errorRate: number,
  rule: Rule,
): Result {
  const direction = counterDirectionOf(own.replace('_per_', '/'));
  const metric = TAKEN.includes(own) ? `${own} (own)` : own;
  const series = { metric, unit: '', direction: direction ?? 'smaller', base, head };
  const row = judgeSeries(
    name,
    { ...series, isExact: false, resolution: 0, warnings: [] },
    { rule, errorRate, threshold: undefined, isPeakMemory: false },
  );
  return isChange(row) && !direction ? { ...row, verdict: 'inconclusive', warnings: [UNDIRECTED] } : row;
}
