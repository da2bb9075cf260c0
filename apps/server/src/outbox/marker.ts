import { createHash } from 'node:crypto';
import { MAX_BODY_BYTES } from '@perfbot/forge';
import type { Finding, Job, MessageIdentity, Run, Store } from '../store/index.js';

/** What a message may hold, with room left for its marker. */
export const MAX_TEXT_BYTES = MAX_BODY_BYTES - 100;

/** Readers don't see the marker. By it, the bot finds out whether a write that got no answer took effect. */
export function withMarker(text: string, marker: string): string {
  return `${text.trimEnd()}\n\n${hidden(marker)}`;
}

export function hidden(marker: string): string {
  return `<!-- perfbot ${marker} -->`;
}

/** With a person's token, only this tells the bot's own texts from that person's. */
export function hasMarker(text: string): boolean {
  return /<!-- perfbot [\da-f-]{36} -->$/.test(text.trimEnd().slice(-100));
}

// A restored database hands out its ids again, so a marker is made from what the forge knows too: the same cause gets the
// same marker whichever copy of the database meets it, and no other cause does.

/** A finding has no time on the forge. Its issue is looked for among those that were touched this long before. */
const FINDING_LOOKBACK_MS = 30 * 86_400_000;

function identity(causedAt: number, ...cause: unknown[]): MessageIdentity {
  const hex = createHash('sha256').update(JSON.stringify(cause)).digest('hex');
  return { marker: hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'), causedAt };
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
