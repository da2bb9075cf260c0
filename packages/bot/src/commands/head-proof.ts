import type { PullRequest, Sighting } from '@perfbot/forge';

export interface HeadEvidence {
  pull: Pick<PullRequest, 'updatedAt' | 'closedAt'> & { head: { commit: string } };
  /** From the log of the head's own repository, read after the pull request. */
  lastPush: Sighting | null;
  /** From webhooks, which come late, out of order or never. Oldest first. */
  sightings: Sighting[];
}

/**
 * Whether the pull request's present head was provably in place before a comment was written, and has stayed.
 *
 * Only times that the forge noted count, never a commit's own dates. They have a grain of one second, so whatever
 * happened in the comment's own second may have come after it.
 */
export function wasHeadBefore(writtenAt: number, { pull, lastPush, sightings }: HeadEvidence): boolean {
  const isEarlier = (time: number): boolean => Math.floor(time / 1000) < Math.floor(writtenAt / 1000);
  const head = pull.head.commit;

  // Every push updates a pull request, and a closed one follows its branch no more.
  if (isEarlier(pull.updatedAt) || (pull.closedAt !== null && isEarlier(pull.closedAt))) return true;
  // A different head at or after the comment means that this one came later.
  if (sightings.some(({ commit, at }) => commit !== head && !isEarlier(at))) return false;
  if (lastPush) return lastPush.commit === head && isEarlier(lastPush.at);

  // The webhook of a later push may still be on its way, so nothing may have happened since the comment itself.
  const last = sightings.at(-1);
  const latest = sightings.filter(({ at }) => at === last?.at);
  const isQuietSince = isEarlier(pull.updatedAt - 1000);
  return isQuietSince && last !== undefined && isEarlier(last.at) && latest.every(({ commit }) => commit === head);
}
