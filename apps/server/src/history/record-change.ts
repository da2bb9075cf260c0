import { leastAmount } from '@perfbot/bot';
import type { Bisection, Cause, Finding, SeriesGroup, Store } from '../store/index.js';
import type { FoundChange } from './bisection/outcomes.js';
import { shareImprovement } from './recovery.js';

/** Adds a change to the finding of its cause, which other benchmarks, suites and machines may have found before. */
export function recordChange(
  store: Store,
  bisection: Bisection,
  group: SeriesGroup,
  seriesId: number,
  found: FoundChange,
): void {
  const { findings } = store;
  const { baseCommit, headCommit, result, step } = found;
  const kind = result.verdict === 'worse' ? 'regression' : 'improvement';
  const same = findSameCause(store, group, kind, found);
  const findingId = same?.finding.id ?? findings.add(group.branchId, kind, found, Date.now());
  if (same?.isBetter) findings.setCause(findingId, found);

  const ofSeries = findings.changesOfSeries(seriesId);
  const earlier = ofSeries.find((change) => change.findingId === findingId);
  if (earlier && store.branches.positionOf(group.branchId, earlier.headCommit) !== null) return;
  if (earlier) findings.removeChange(earlier.id);
  findings.addChange({
    findingId,
    seriesId,
    bisectionId: bisection.id,
    jobId: step.jobId,
    baseCommit,
    headCommit,
    result,
  });
  if (kind === 'regression') return;

  const positionOf = (commit: string): number => store.branches.positionOf(group.branchId, commit) ?? Infinity;
  const standing = ofSeries.filter(
    (one) =>
      one.kind === 'regression' && one.recoveredCommit === null && positionOf(one.headCommit) < positionOf(headCommit),
  );
  const least = leastAmount(bisection.plan.threshold, result.threshold);
  for (const { regression, regained, isRecovered } of shareImprovement(standing, result, least)) {
    findings.regain(regression, regained, isRecovered ? headCommit : null);
  }
}

/** `isBetter` says that the new one names the cause more closely, or by a commit that is still there. */
function findSameCause(
  { findings, branches }: Store,
  { repositoryId, branchId }: SeriesGroup,
  kind: Finding['kind'],
  cause: Cause,
): { finding: Finding; isBetter: boolean } | null {
  const others = findings.ofRepository(repositoryId).filter((one) => one.kind === kind);
  const sameCommit = others.find((one) => !one.doubt && !cause.doubt && one.headCommit === cause.headCommit);
  if (sameCommit) return { finding: sameCommit, isBetter: false };

  const rangeOf = ({ baseCommit, headCommit }: Cause): [from: number, to: number] => [
    branches.positionOf(branchId, baseCommit) ?? Number.NaN,
    branches.positionOf(branchId, headCommit) ?? Number.NaN,
  ];
  const [from, to] = rangeOf(cause);
  const head = branches.find(branchId, cause.headCommit);
  for (const finding of others.filter((one) => one.branchId === branchId)) {
    const [otherFrom, otherTo] = rangeOf(finding);
    if (otherFrom < to && from < otherTo) return { finding, isBetter: to - from < otherTo - otherFrom };
    // A rebase gives a commit a new hash, and keeps its message and its author's date.
    const gone = Number.isNaN(otherTo) ? branches.find(branchId, finding.headCommit) : null;
    if (gone?.at && gone.at === head?.at && gone.title === head.title && finding.state !== 'recovered') {
      return { finding, isBetter: true };
    }
  }
  return null;
}
