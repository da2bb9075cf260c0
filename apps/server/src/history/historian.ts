import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { Backoff } from '../retry-time.js';
import { checkTrack } from './check-track.js';
import { tellOfFinding } from './issues/tell-of-finding.js';
import { advanceSearch } from './search/advance-search.js';

/**
 * Carries a change from the stored points to its issue. Each stage reads what the one before has stored.
 *
 *     points ─check─▶ search ─advance─▶ finding ─report─▶ outbox
 */
export function regressionTracker(context: Context): Loop[] {
  const { store, log, stopping } = context;
  const backoff = new Backoff();
  async function attempt(subject: string, work: () => void | Promise<void>): Promise<void> {
    if (stopping.aborted) return;
    await backoff.attempt(subject, work, (err) =>
      log.warn({ err, subject }, 'A step of history failed, and will be tried again'),
    );
  }
  async function check(): Promise<void> {
    for (const track of store.tracks.due()) await attempt(`track ${track.id}`, () => checkTrack(context, track));
  }
  async function advance(): Promise<void> {
    for (const id of store.searches.idle()) {
      await attempt(`bisection ${id}`, () => {
        store.transaction(() => advanceSearch(context, store.searches.get(id)));
        context.changed();
      });
    }
  }
  async function report(): Promise<void> {
    for (const { id } of store.findings.due().reverse())
      await attempt(`finding ${id}`, () => tellOfFinding(context, id));
  }
  return [check, advance, report].map((step) => new Loop(step, 5000, log));
}
