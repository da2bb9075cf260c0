import { type GitHubApp, isOfInterest } from '@perfbot/github';
import type { Context } from '../context.js';

const DAY_MS = 86_400_000;
/** GitHub redelivers for three days, and GitHub Enterprise Server for seven. */
export const WINDOW_MS = 7 * DAY_MS;
/** A delivery may reach GitHub's log late, and its clock is not ours. */
const OVERLAP_MS = 15 * 60_000;

/** GitHub never repeats a failed delivery by itself, so this asks for those that did not arrive. */
export async function sweepDeliveries({ store, log }: Context, github: GitHubApp): Promise<void> {
  const now = Date.now();
  // A new database starts from now: what came before it was another server's to answer.
  const sweptUntil = store.bookmarks.get('sweep') ?? now;
  const since = Math.max(sweptUntil - OVERLAP_MS, now - WINDOW_MS);
  store.bookmarks.set('sweep', sweptUntil);

  // What the server accepted after its backup was made is no longer in the database.
  const isRestored = (store.bookmarks.get('restore') ?? 0) > since;
  const accepted = new Set<string>();
  const missed = new Map<string, string>();
  for await (const attempt of github.deliveryAttempts()) {
    if (attempt.at < since) break;
    if (attempt.wasAccepted && !isRestored) accepted.add(attempt.guid);
    else if (isOfInterest(attempt.event, attempt.action)) missed.set(attempt.guid, attempt.id);
  }
  for (const [guid, attemptId] of [...missed].reverse()) {
    if (accepted.has(guid) || store.deliveries.has(guid)) continue;
    log.info({ delivery: guid }, 'Asking GitHub for a delivery that did not arrive');
    await github.redeliver(attemptId);
  }
  store.bookmarks.set('sweep', now);
}
