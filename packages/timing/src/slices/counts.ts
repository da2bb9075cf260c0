// Rows for what a harness counts beside time: allocated bytes, collections and the like.

import type { Result, Role } from '@perfbot/contracts';
import type { Counts } from '@perfbot/contracts/launch';
import { conclude, type Interval, type Judgement, judgeDifference, mean, median, type Rule, sum } from '@perfbot/stats';
import { emptyResult } from './judge.js';
import { ownMetricRow, ownMetricsOf } from './own-metrics.js';
import type { Pair } from './side-launch.js';

interface Metric {
  name: Exclude<keyof Counts, 'operations'>;
  unit: string;
  /** The operations that a value stands for. */
  per: number;
}

const METRICS: Metric[] = [
  { name: 'allocated', unit: 'B', per: 1 },
  { name: 'allocations', unit: '', per: 1 },
  { name: 'gen0', unit: '/1k ops', per: 1000 },
  { name: 'gen1', unit: '/1k ops', per: 1000 },
  { name: 'gen2', unit: '/1k ops', per: 1000 },
  { name: 'exceptions', unit: '/op', per: 1 },
  { name: 'workItems', unit: '/op', per: 1 },
  { name: 'contentions', unit: '/op', per: 1 },
];

/** One side's values, launch by launch. */
interface SideCounts {
  values: number[];
  level: number;
  /** How far a value may be off although the code is the same. */
  resolution: number;
}

function countsOf(pairs: Pair[], role: Role, { name, per }: Metric): SideCounts | null {
  const launches = pairs
    .flat()
    .filter((samples) => samples.role === role)
    .map(({ measured }) => measured.flatMap(({ counts }) => (counts?.[name] === undefined ? [] : [counts])))
    .map((all) => ({
      count: sum(all.map((one) => one[name] ?? 0)),
      operations: sum(all.map((one) => one.operations)),
    }));
  if (launches.length === 0 || launches.some(({ operations }) => operations === 0)) return null;
  const values = launches.map(({ count, operations }) => (per * count) / operations);
  if (name === 'allocated' || name === 'allocations') {
    // Whole numbers, as the harnesses have them. The median leaves out what the runtime itself allocated in some launch.
    const whole = values.map(Math.round);
    // Half an allocation a call is rounded up or down by chance.
    const isWhole = Math.abs(median(values) - Math.round(median(values))) < 0.25;
    return { values: whole, level: Math.round(median(whole)), resolution: isWhole ? 0 : 0.5 };
  }
  // A launch sees one collection more or less by where it starts, and all of a side's launches may start alike.
  return { values, level: mean(values), resolution: per / Math.min(...launches.map(({ operations }) => operations)) };
}

/** The resolution can explain a difference away, but it never makes one `same`. */
function judge(base: SideCounts, head: SideCounts, [low, high]: Interval, rule: Rule): Judgement {
  const level = Math.min(base.level, head.level);
  const difference = head.level - base.level;
  const shown: Interval = [Math.min(low, difference), Math.max(high, difference)];
  const sameBound = (level * rule.sameBound) / (1 + rule.sameBound);
  return judgeDifference(shown, level * rule.changeBound + base.resolution + head.resolution, sameBound);
}

function compareRow(row: Result, base: SideCounts, head: SideCounts, errorRate: number, rule: Rule): Result {
  const differences = head.values.map((value, index) => value - (base.values[index] ?? 0));
  const { interval, verdict } = conclude(differences, errorRate, (ends) => judge(base, head, ends, rule));
  const bounds = interval.map((bound) => Math.max(0, 1 + bound / base.level)) as Interval;
  const ratio = base.level > 0 ? head.level / base.level : null;
  return {
    ...row,
    base: base.level,
    head: head.level,
    ratio,
    interval:
      ratio !== null && bounds.every(Number.isFinite) ? [Math.min(ratio, bounds[0]), Math.max(ratio, bounds[1])] : null,
    difference: head.level - base.level,
    verdict,
  };
}

export function hasCounts(pairs: Pair[]): boolean {
  return pairs.flat().some(({ measured }) => measured.some(({ counts, metrics }) => counts || metrics?.length));
}

/** The rows share `errorRate`. A generation that was never collected has none, as in BenchmarkDotNet's table. */
export function countRows(name: string, pairs: Pair[], errorRate: number, rule: Rule): Result[] {
  const all = METRICS.map((metric) => ({
    metric,
    base: countsOf(pairs, 'base', metric),
    head: countsOf(pairs, 'head', metric),
  }));
  const seen = (wanted: Metric['name']): boolean =>
    all.some(({ metric, base, head }) => metric.name === wanted && Boolean(base?.level || head?.level));
  const shown = all.filter(
    ({ metric, base, head }) =>
      (base || head) &&
      (!metric.name.startsWith('gen') || seen(metric.name) || (metric.name === 'gen0' && seen('allocated'))),
  );
  const own = ownMetricsOf(pairs);
  const share = errorRate / (shown.length + own.length);
  const rows = shown.map(({ metric, base, head }) => {
    const row = {
      ...emptyResult(name, head ? 'added' : 'removed'),
      metric: metric.name,
      unit: metric.unit,
      pairs: pairs.length,
    };
    if (base && head) return compareRow(row, base, head, share, rule);
    return { ...row, base: base?.level ?? null, head: head?.level ?? null };
  });
  return [...rows, ...own.map((metric) => ownMetricRow(name, metric, share, rule))];
}
