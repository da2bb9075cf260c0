import { markerOf } from '@perfbot/bot';
import type { Finding, Job, MessageIdentity, Run, Store } from '../store/index.js';

// A restored database hands out its ids again, so a marker is made from what the forge knows too: the same cause gets the
// same marker whichever copy of the database meets it, and no other cause does.

/** A finding has no time on the forge. Its issue is looked for among those that were touched this long before. */
const FINDING_LOOKBACK_MS = 30 * 86_400_000;

function identity(causedAt: number, ...cause: unknown[]): MessageIdentity {
  return { marker: markerOf(...cause), causedAt };
}

/** `url` is the command's comment, and `part` tells its answers from each other. */
export function ofCommand({ url, writtenAt }: { url: string; writtenAt: number }, ...part: unknown[]): MessageIdentity {
  return identity(writtenAt, url, ...part);
}

/** For its result and its check run. */
export function ofJob({ jobs }: Store, { plan, writtenAt }: Run, job: Job): MessageIdentity {
  const { repositoryId, origin, branch, pull, head, suite, target } = job;
  if (plan.asked) return ofCommand({ url: plan.asked.url, writtenAt }, 'job', suite, target);
  return identity(writtenAt, repositoryId, origin, branch, pull, head, suite, target, jobs.countEarlierLike(job));
}

export function ofFinding(finding: Finding, ...part: unknown[]): MessageIdentity {
  const { repositoryId, branch, kind, baseCommit, headCommit, foundAt } = finding;
  return identity(foundAt - FINDING_LOOKBACK_MS, repositoryId, branch, kind, baseCommit, headCommit, ...part);
}
