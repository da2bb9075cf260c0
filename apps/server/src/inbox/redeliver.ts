import type { DeliveryLog, ForgeKind } from '@perfbot/forge';
import type { Context } from '../context.js';

/** The longest that any forge keeps a delivery for sending again. */
export const WINDOW_MS = 7 * 86_400_000;
/** A delivery may reach the forge's log late, and its clock is not ours. */
const OVERLAP_MS = 15 * 60_000;

/** A forge never repeats a failed delivery by itself, so this asks for those that did not arrive. */
export async function redeliverMissed(
  { store, log }: Context,
  forge: ForgeKind,
  deliveries: DeliveryLog,
): Promise<void> {
  const now = Date.now();
  const name = `deliveries ${forge.key}`;
  // A new database starts from now: what came before it was another server's to answer.
  const readUntil = store.timestamps.get(name) ?? now;
  const since = Math.max(readUntil - OVERLAP_MS, now - WINDOW_MS);
  store.timestamps.set(name, readUntil);
  // What the server accepted after its backup was made is no longer in the database.
  const isRestored = (store.timestamps.get('restore') ?? 0) > since;

  const accepted = new Set<string>();
  const missed = new Map<string, string>();
  for await (const { id, guid, wasAccepted } of deliveries.attemptsSince(since)) {
    if (wasAccepted && !isRestored) accepted.add(guid);
    else missed.set(guid, id);
  }
  for (const [guid, attemptId] of [...missed].reverse()) {
    if (accepted.has(guid) || store.deliveries.has(guid)) continue;
    log.info({ delivery: guid }, `Asking ${forge.name} for a delivery that did not arrive`);
    await deliveries.redeliver(attemptId);
  }
  store.timestamps.set(name, now);
}
