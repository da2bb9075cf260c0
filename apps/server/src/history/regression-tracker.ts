import { Backoff } from '../backoff.js';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { advanceBisection } from './bisection/advance-bisection.js';
import { checkSeries } from './check-series.js';
import { reportFinding } from './issues/report-finding.js';

/**
 * Carries a change from the stored points to its issue. Each stage reads what the one before has stored.
 *
 *     points ─check─▶ bisection ─advance─▶ finding ─report─▶ outbox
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
    for (const group of store.seriesGroups.due())
      await attempt(`series group ${group.id}`, () => checkSeries(context, group));
  }
  async function advance(): Promise<void> {
    for (const id of store.bisections.idle()) {
      await attempt(`bisection ${id}`, () => {
        store.transaction(() => advanceBisection(context, store.bisections.get(id)));
        context.changed();
      });
    }
  }
  async function report(): Promise<void> {
    for (const { id } of store.findings.due().reverse())
      await attempt(`finding ${id}`, () => reportFinding(context, id));
  }
  return [check, advance, report].map((step) => new Loop(step, 5000, log));
}
