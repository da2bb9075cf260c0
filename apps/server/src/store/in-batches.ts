import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Store } from './store.js';

const BATCH = 50;

/** Works through a long list in several transactions, and lets the server answer between them. */
export async function inBatches<Item>(store: Store, items: Item[], work: (batch: Item[]) => void): Promise<void> {
  for (let first = 0; first < items.length; first += BATCH) {
    store.transaction(() => work(items.slice(first, first + BATCH)));
    await nextTurn();
  }
}
