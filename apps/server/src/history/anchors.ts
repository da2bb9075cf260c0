import type { Store } from '../store/index.js';

/** What has an anchor of its own. */
export interface AnchorKey {
  branchId: number;
  suite: string;
  target: string[];
}

/**
 * What a commit is paired with: the anchor, which the first commit to ask sets. `previous` stands in for it where the
 * commit is no later than the anchor, or is not on the branch.
 */
export function chooseAnchor({ branches }: Store, key: AnchorKey, tip: string, previous: string | null): string | null {
  const { branchId, suite, target } = key;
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
export function moveAnchor({ branches }: Store, { branchId, suite, target }: AnchorKey, commit: string): void {
  const position = branches.positionOf(branchId, commit);
  const anchor = branches.anchor(branchId, suite, target);
  if (position === null || (anchor !== null && (branches.positionOf(branchId, anchor) ?? -Infinity) >= position))
    return;
  branches.setAnchor(branchId, suite, target, commit);
}
