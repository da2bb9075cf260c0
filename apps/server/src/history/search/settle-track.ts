import type { Nomination, Search, Store, Track, WatchedSeries } from '../../store/index.js';
import { moveAnchor } from '../anchors.js';
import { recordDiscovery } from '../record-discovery.js';
import type { Inquiry } from './inquiries.js';

/** Takes what a search has found into its track: changes are recorded, and the anchor moves past them. */
export function settleTrack(store: Store, search: Search, track: Track, inquiries: Inquiry[]): void {
  const { tracks, branches } = store;
  const [first = '', last = ''] = [search.plan.commits[0], search.plan.commits.at(-1)];
  const row = branches.rowOf(track.branchId, last);
  const measurement = tracks.measurement(track.id, row);
  const watched = new Map(tracks.watched(track.id).map((series) => [series.id, series]));
  const positionOf = (commit: string): number => branches.positionOf(track.branchId, commit) ?? -Infinity;

  const confirmed: { inquiry: Inquiry; series: WatchedSeries }[] = [];
  for (const inquiry of inquiries) {
    const { progress, nomination } = inquiry;
    const series = nomination && watched.get(nomination.seriesId);
    const level = series && tracks.point(series.id, row)?.level;
    if (!series || typeof level !== 'number') continue;
    const isConfirmed = progress.kind === 'found' && goesAsNominated(inquiry, nomination);
    if (isConfirmed) confirmed.push({ inquiry, series });
    // A range that has failed twice is beyond reach.
    if (isConfirmed || (progress.kind === 'failed' && series.dismissedCommit !== null)) {
      tracks.settle(series.id, last, level);
      continue;
    }
    // Its level came over several anchors, and their errors. A direct comparison puts it right.
    const isChained = first === series.settledCommit && first !== measurement?.baseCommit;
    if (isChained && progress.kind === 'unconfirmed')
      tracks.settle(series.id, first, level / Math.exp(progress.reading.amount));
    tracks.dismiss(series.id, last);
  }

  const found = confirmed
    .flatMap(({ inquiry, series }) => inquiry.discoveries.map((discovery) => ({ discovery, series })))
    .filter(({ discovery, series }) => positionOf(discovery.headCommit) > positionOf(series.settledCommit))
    // Single commits first, so that a range joins the culprit in it.
    .sort((a, b) => Number(a.discovery.doubt !== null) - Number(b.discovery.doubt !== null));
  for (const { discovery, series } of found) recordDiscovery(store, search, track, series.id, discovery);

  if (confirmed.length > 0 && measurement) {
    moveAnchor(store, { ...track, target: store.jobs.get(measurement.jobId).target }, last);
  }
  tracks.addNews(track.id, 1);
}

function goesAsNominated({ progress }: Inquiry, { amount }: Nomination): boolean {
  return progress.kind === 'found' && progress.causes.some((cause) => cause.amount * amount > 0);
}
