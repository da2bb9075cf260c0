import { setImmediate as nextTurn } from 'node:timers/promises';
import { leastAmount } from '@perfbot/bot';
import { DEFAULT_HISTORY_THRESHOLD } from '@perfbot/config';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { suiteOf } from '../jobs/job-request.js';
import type { Candidate, Measurement, SeriesGroup, Store } from '../store/index.js';
import { addBisection } from './bisection/advance-bisection.js';
import { findCandidate } from './candidates.js';

/** How many of a series' newest points are looked at. */
const WINDOW = 100;
/** How long a check may keep the server from its requests. */
const TURN_MS = 20;

type PlacedCandidate = Candidate & { from: number };

/** Looks for changes up to a series group's newest point, and starts a bisection for them. */
export async function checkSeries(context: Context, group: SeriesGroup & { unchecked: number }): Promise<void> {
  const { store } = context;
  const newest = store.seriesGroups.lastMeasurement(group.id);
  if (!newest) return store.seriesGroups.addUnchecked(group.id, -group.unchecked);
  const job = store.jobs.get(newest.jobId);
  const run = store.runs.get(job.runId);
  const { config } = await configOfPlan(run.plan);
  const threshold = config.history?.threshold ?? DEFAULT_HISTORY_THRESHOLD;
  const { candidates, anchor } = await findCandidates(store, group, newest, threshold);

  store.transaction(() => {
    store.seriesGroups.addUnchecked(group.id, -group.unchecked);
    // A forced push came meanwhile, and has asked for another check.
    if (newest.position === null || store.branches.positionOf(group.branchId, newest.commit) !== newest.position)
      return;
    forgiveRemovedCulprits(store, group, newest, candidates);
    if (candidates.length === 0) return;

    // A range that reaches back past the anchor may no longer build, so it doesn't share a bisection with the recent ones.
    const latest = Math.max(...candidates.map(({ from }) => from));
    const chosen = candidates.filter(({ from }) => from >= Math.min(latest, anchor ?? latest));
    const commits = store.branches.between(
      group.branchId,
      Math.min(...chosen.map(({ from }) => from)),
      newest.position,
    );
    const { suites: _, ...plan } = run.plan;
    addBisection(context, {
      repositoryId: group.repositoryId,
      groupId: group.id,
      requester: null,
      plan: {
        commits: commits.map(({ commit }) => commit),
        run: { branch: group.branch, threadId: null, pull: null, writtenAt: Date.now(), plan },
        suite: suiteOf(run, job),
        target: group.machine.split('_').filter(Boolean),
        threshold,
        candidates: chosen.map(({ from: _from, ...candidate }) => candidate),
      },
    });
  });
  context.changed();
}

async function findCandidates(
  { seriesGroups, branches }: Store,
  { id: groupId, branchId }: SeriesGroup,
  newest: Measurement,
  threshold: number,
): Promise<{ candidates: PlacedCandidate[]; anchor: number | null }> {
  const positionOf = (commit: string | null): number | null => (commit ? branches.positionOf(branchId, commit) : null);
  const [anchor, to] = [positionOf(newest.baseCommit), newest.position ?? 0];
  const candidates: PlacedCandidate[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const series of seriesGroups.watched(groupId)) {
    if (performance.now() > turnEnds) {
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
    const from = positionOf(series.settledCommit);
    const levels = from === null ? [] : seriesGroups.levels(series.id, branchId, { from, to, last: WINDOW });
    if (from === null || levels.at(-1)?.[0] !== to) continue;
    const suspicion = findCandidate({
      levels,
      settled: { position: from, level: series.settledLevel },
      anchor,
      dismissed: positionOf(series.dismissedCommit),
      least: leastAmount(threshold, series.threshold),
    });
    if (suspicion)
      candidates.push({ seriesId: series.id, benchmark: series.benchmark, metric: series.metric, ...suspicion });
  }
  return { candidates, anchor };
}

/** A regression is over once a forced push has taken its commit away, and what replaced it is measured and sound. */
function forgiveRemovedCulprits(
  store: Store,
  { id, branchId }: SeriesGroup,
  newest: Measurement,
  candidates: PlacedCandidate[],
): void {
  const next = (newest.position ?? 0) + 1;
  const isTip = store.branches.between(branchId, next, next).length === 0;
  const row = store.branches.rowOf(branchId, newest.commit);
  for (const change of store.findings.standingOf(id)) {
    const isGone = store.branches.positionOf(branchId, change.headCommit) === null;
    const isSound =
      store.seriesGroups.point(change.seriesId, row) && !candidates.some((one) => one.seriesId === change.seriesId);
    if (isGone && isSound && (isTip || newest.jobId > change.jobId)) store.findings.regain(change, 0, newest.commit);
  }
}
