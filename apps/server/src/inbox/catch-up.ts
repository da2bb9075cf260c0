import type { Forge } from '@perfbot/forge';
import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { Poller } from './poller.js';
import { redeliverMissed } from './redeliver.js';

const INTERVAL_MS = 5 * 60_000;
/** For the forge to log the refusal, and for a short fault to pass. */
const AFTER_REFUSAL_MS = 10_000;
/** A lasting fault would otherwise have the forge repeat every delivery again and again. */
const EARLY_EVERY_MS = 60_000;

/** Finds what a forge's webhooks didn't bring: from its log of deliveries, or else by polling. */
export class CatchUp extends Loop {
  #refusedAt = -Infinity;

  constructor(context: Context, forge: Forge, onDelivery: () => void) {
    const { pollSeconds } = context.settings;
    const deliveryLog = pollSeconds === null && forge.deliveryLog;
    const poller = new Poller(context, forge, onDelivery);
    const step = (): Promise<void> => (deliveryLog ? redeliverMissed(context, forge.kind, deliveryLog) : poller.step());
    super(step, pollSeconds === null ? INTERVAL_MS : pollSeconds * 1000, context.log);
  }

  /** The server has had to turn a delivery away, so it looks early. */
  afterRefusal(): void {
    if (performance.now() - this.#refusedAt < EARLY_EVERY_MS) return;
    this.#refusedAt = performance.now();
    setTimeout(() => this.wake(), AFTER_REFUSAL_MS).unref();
  }
}
