import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_HISTORY_THRESHOLD } from '@perfbot/config';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { suiteOf } from '../jobs/job-request.js';
import type { Measurement, Nomination, Store, Track } from '../store/index.js';
import { nominate } from './nominate.js';
import { leastAmount } from './reading.js';
import { startSearch } from './search/advance-search.js';

/** How many of a series' newest points are looked at. */
const WINDOW = 100;
/** How long a check may keep the server from its requests. */
const TURN_MS = 20;

type Nominee = Nomination & { from: number };

/** Looks for changes up to a track's newest point, and starts a search for them. */
export async function checkTrack(context: Context, track: Track & { news: number }): Promise<void> {
  const { store } = context;
  const newest = store.tracks.lastMeasurement(track.id);
  if (!newest) return store.tracks.addNews(track.id, -track.news);
  const job = store.jobs.get(newest.jobId);
  const run = store.runs.get(job.runId);
  const { config } = await configOfPlan(run.plan);
  const threshold = config.history?.threshold ?? DEFAULT_HISTORY_THRESHOLD;
  const { nominees, anchor } = await findNominees(store, track, newest, threshold);

  store.transaction(() => {
    store.tracks.addNews(track.id, -track.news);
    // A forced push came meanwhile, and has left news of its own.
    if (newest.position === null || store.branches.positionOf(track.branchId, newest.commit) !== newest.position)
      return;
    forgiveRemovedCulprits(store, track, newest, nominees);
    if (nominees.length === 0) return;

    // A range that reaches back past the anchor may no longer build, so it doesn't share a search with the recent ones.
    const latest = Math.max(...nominees.map(({ from }) => from));
    const chosen = nominees.filter(({ from }) => from >= Math.min(latest, anchor ?? latest));
    const commits = store.branches.between(
      track.branchId,
      Math.min(...chosen.map(({ from }) => from)),
      newest.position,
    );
    const { suites: _, ...plan } = run.plan;
    startSearch(context, {
      repositoryId: track.repositoryId,
      trackId: track.id,
      requester: null,
      plan: {
        commits: commits.map(({ commit }) => commit),
        run: { branch: track.branch, threadId: null, pull: null, writtenAt: Date.now(), plan },
        suite: suiteOf(run, job),
        target: track.machine.split('_').filter(Boolean),
        threshold,
        nominations: chosen.map(({ from: _from, ...nomination }) => nomination),
      },
    });
  });
  context.changed();
}

async function findNominees(
  { tracks, branches }: Store,
  { id: trackId, branchId }: Track,
  newest: Measurement,
  threshold: number,
): Promise<{ nominees: Nominee[]; anchor: number | null }> {
  const positionOf = (commit: string | null): number | null => (commit ? branches.positionOf(branchId, commit) : null);
  const [anchor, to] = [positionOf(newest.baseCommit), newest.position ?? 0];
  const nominees: Nominee[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const series of tracks.watched(trackId)) {
    if (performance.now() > turnEnds) {
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
    const from = positionOf(series.settledCommit);
    const levels = from === null ? [] : tracks.levels(series.id, branchId, { from, to, last: WINDOW });
    if (from === null || levels.at(-1)?.[0] !== to) continue;
    const suspicion = nominate({
      levels,
      settled: { position: from, level: series.settledLevel },
      anchor,
      dismissed: positionOf(series.dismissedCommit),
      least: leastAmount(threshold, series.threshold),
    });
    if (suspicion)
      nominees.push({ seriesId: series.id, benchmark: series.benchmark, metric: series.metric, ...suspicion });
  }
  return { nominees, anchor };
}

/** A regression is over once a forced push has taken its commit away, and what replaced it is measured and sound. */
function forgiveRemovedCulprits(store: Store, { id, branchId }: Track, newest: Measurement, nominees: Nominee[]): void {
  const next = (newest.position ?? 0) + 1;
  const isTip = store.branches.between(branchId, next, next).length === 0;
  const row = store.branches.rowOf(branchId, newest.commit);
  for (const change of store.findings.standingOf(id)) {
    const isGone = store.branches.positionOf(branchId, change.headCommit) === null;
    const isSound =
      store.tracks.point(change.seriesId, row) && !nominees.some((one) => one.seriesId === change.seriesId);
    if (isGone && isSound && (isTip || newest.jobId > change.jobId)) store.findings.regain(change, 0, newest.commit);
  }
}
