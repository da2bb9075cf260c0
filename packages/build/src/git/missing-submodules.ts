import { type Failure, failureOf, type Side, StepError } from '@perfbot/contracts';
import type { Submodule } from './checkout.js';

interface Checkout {
  side: Side;
  missing: Submodule[];
}

const REMEDY = 'To have it, run `git submodule update --init`.';

export const warningOf = ({ path }: Submodule): string =>
  `The submodule ${path} can't be fetched, so its folder is empty. ${REMEDY}`;

/** Two sides may do without a submodule only where both do, at one commit of it. Otherwise a change could go unseen. */
export function judgeSubmodules(base: Checkout, head: Checkout): Failure | string[] {
  const isShared = ({ path, commit }: Submodule): boolean =>
    [base, head].every(({ missing }) => missing.some((one) => one.path === path && one.commit === commit));
  const differing = [...base.missing, ...head.missing].find((one) => !isShared(one));
  if (!differing) return head.missing.map(warningOf);
  const message = `The submodule ${differing.path} can't be fetched, and the sides differ in it. ${REMEDY}`;
  return failureOf('fetch', [base.side, head.side], new StepError(message));
}
