import type { Job, Store } from '@perfbot/store';
import type { Context } from '../context.js';
import { stopJob } from '../jobs/job-endings.js';
import { backlogCollapsed } from '../words/checks.js';

/** What has an anchor of its own. */
export interface Lane {
  branchId: number;
  suite: string;
  target: string[];
}

/**
 * What a commit is paired with: the anchor, which the first commit to ask sets. `previous` stands in for it where the
 * commit is no later than the anchor, or is not on the branch.
 */
export function chooseAnchor({ branches }: Store, lane: Lane, tip: string, previous: string | null): string | null {
  const { branchId, suite, target } = lane;
  const positionOf = (commit: string | null): number | null => (commit ? branches.positionOf(branchId, commit) : null);
  const position = positionOf(tip);
  if (position === null) return previous;
  let anchor = branches.anchor(branchId, suite, target);
  if (anchor === null || positionOf(anchor) === null) {
    anchor = branches.measuredBy(branchId, suite, target)[0] ?? previous ?? tip;
    branches.setAnchor(branchId, suite, target, anchor);
  }
  return (positionOf(anchor) ?? Infinity) < position ? anchor : previous;
}

/** An anchor never moves back, nor off its branch. */
export function moveAnchor({ branches }: Store, { branchId, suite, target }: Lane, commit: string): void {
  const position = branches.positionOf(branchId, commit);
  const anchor = branches.anchor(branchId, suite, target);
  if (position === null || (anchor !== null && (branches.positionOf(branchId, anchor) ?? -Infinity) >= position))
    return;
  branches.setAnchor(branchId, suite, target, commit);
}

/** Of a lane's pushes that still wait, the newest stands for all whose commits its comparison spans. */
export function collapseBacklog(context: Context, repositoryId: number, branch: string): void {
  const { store } = context;
  const branchId = store.branches.ensure(repositoryId, branch);
  const lanes = new Map<string, { job: Job; position: number }[]>();
  for (const job of store.jobs.unfinishedAutomatic(repositoryId)) {
    if (job.origin !== 'push' || job.branch !== branch || job.state === 'running') continue;
    const key = [job.suite, ...job.target].join(' ');
    const position = store.branches.positionOf(branchId, job.head) ?? -Infinity;
    lanes.set(key, [...(lanes.get(key) ?? []), { job, position }]);
  }
  for (const waiting of lanes.values()) {
    const newest = waiting.reduce((best, one) => (one.position > best.position ? one : best));
    if (newest.position === -Infinity) continue;
    const { repository, plan } = store.runs.get(newest.job.runId);
    const from = store.branches.positionOf(branchId, plan.request.sides[0]?.commit ?? '') ?? Infinity;
    for (const { job, position } of waiting) {
      const isSpanned = position > from || position === -Infinity;
      if (job !== newest.job && isSpanned)
        stopJob(context, job, 'superseded', backlogCollapsed(repository, newest.job.head));
    }
  }
}
