import type { Bisection, Candidate, SeriesGroup, Store, WatchedSeries } from '../../store/index.js';
import { moveAnchor } from '../anchors.js';
import { recordChange } from '../record-change.js';
import type { SeriesOutcome } from './outcomes.js';

/** Takes what a bisection has found into its series group: changes are recorded, and the anchor moves past them. */
export function settleSeries(store: Store, bisection: Bisection, group: SeriesGroup, outcomes: SeriesOutcome[]): void {
  const { seriesGroups, branches } = store;
  const [first = '', last = ''] = [bisection.plan.commits[0], bisection.plan.commits.at(-1)];
  const row = branches.rowOf(group.branchId, last);
  const measurement = seriesGroups.measurement(group.id, row);
  const watched = new Map(seriesGroups.watched(group.id).map((series) => [series.id, series]));
  const positionOf = (commit: string): number => branches.positionOf(group.branchId, commit) ?? -Infinity;

  const confirmed: { outcome: SeriesOutcome; series: WatchedSeries }[] = [];
  for (const outcome of outcomes) {
    const { progress, candidate } = outcome;
    const series = candidate && watched.get(candidate.seriesId);
    const level = series && seriesGroups.point(series.id, row)?.level;
    if (!series || typeof level !== 'number') continue;
    const isConfirmed = progress.kind === 'found' && goesAsSuspected(outcome, candidate);
    if (isConfirmed) confirmed.push({ outcome, series });
    // A range that has failed twice is beyond reach.
    if (isConfirmed || (progress.kind === 'failed' && series.dismissedCommit !== null)) {
      seriesGroups.settle(series.id, last, level);
      continue;
    }
    // Its level came over several anchors, and their errors. A direct comparison puts it right.
    const isChained = first === series.settledCommit && first !== measurement?.baseCommit;
    if (isChained && progress.kind === 'unconfirmed')
      seriesGroups.settle(series.id, first, level / Math.exp(progress.effect.amount));
    seriesGroups.dismiss(series.id, last);
  }

  const found = confirmed
    .flatMap(({ outcome, series }) => outcome.changes.map((change) => ({ change, series })))
    .filter(({ change, series }) => positionOf(change.headCommit) > positionOf(series.settledCommit))
    // Single commits first, so that a range joins the culprit in it.
    .sort((a, b) => Number(a.change.doubt !== null) - Number(b.change.doubt !== null));
  for (const { change, series } of found) recordChange(store, bisection, group, series.id, change);

  if (confirmed.length > 0 && measurement) {
    moveAnchor(store, { ...group, target: store.jobs.get(measurement.jobId).target }, last);
  }
  seriesGroups.addUnchecked(group.id, 1);
}

function goesAsSuspected({ progress }: SeriesOutcome, { amount }: Candidate): boolean {
  return progress.kind === 'found' && progress.causes.some((cause) => cause.amount * amount > 0);
}
