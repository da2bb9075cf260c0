import { effectOf } from '@perfbot/bot';
import { resultsOf } from '@perfbot/contracts';
import type { Bisection, MeasuredPoint, SeriesGroup, Store } from '../../store/index.js';
import { pairedPoint } from '../record-report.js';
import type { ReportedStep } from './outcomes.js';

/**
 * Gives a point to each commit that a bisection has measured, so that a series steps at its culprit and not at the end of
 * the push. They get no measurement, since a bisection runs only some of a suite's benchmarks.
 */
export function keepPoints(store: Store, { plan }: Bisection, group: SeriesGroup, steps: ReportedStep[]): void {
  const { seriesGroups, branches } = store;
  const series = new Map(seriesGroups.watched(group.id).map((one) => [keyOf(one.benchmark, one), one.id]));
  const rowOf = (index: number): number => branches.rowOf(group.branchId, plan.commits[index] ?? '');

  // A commit keeps its first point. Where two were compared again, because of a doubt, that must be of the last attempt.
  const attemptsOf = ({ base, head }: ReportedStep): ReportedStep[] =>
    steps.filter((other) => other.base === base && other.head === head).reverse();
  for (const { base, head, report } of new Set(steps.flatMap(attemptsOf))) {
    const position = branches.positionOf(group.branchId, plan.commits[head] ?? '');
    if (position === null) continue;
    for (const result of resultsOf(report)) {
      const [id, effect] = [series.get(keyOf(result.name, result)), effectOf(report, result)];
      const from = id === undefined ? null : seriesGroups.point(id, rowOf(base));
      if (id === undefined || !from || !effect) continue;
      const point = pairedPoint(from, result, effect, false);
      const before = seriesGroups.pointBefore(id, group.branchId, position);
      seriesGroups.addPoint(id, rowOf(head), before ? onScaleOf(before, point) : point);
    }
  }
}

function keyOf(benchmark: string, { metric, unit }: { metric: string; unit: string }): string {
  return JSON.stringify([benchmark, metric, unit]);
}

/** Values start afresh at a mark, and the range may hold one. */
function onScaleOf({ value, level }: MeasuredPoint, point: MeasuredPoint): MeasuredPoint {
  return level === 0 ? point : { ...point, value: point.level * (value / level) };
}
