import { setImmediate } from 'node:timers/promises';
import type { Store } from '../store/index.js';

/** Writes that come together share one transaction, and so one wait for the disk. They all fail if one does. */
export function groupCommit(store: Store): <T>(write: () => T) => Promise<T> {
  let group: { writes: (() => unknown)[]; results: Promise<unknown[]> } | null = null;

  async function commit(writes: (() => unknown)[]): Promise<unknown[]> {
    await setImmediate();
    group = null;
    return store.transaction(() => writes.map((write) => write()));
  }

  return async <T>(write: () => T) => {
    if (!group) {
      const writes: (() => unknown)[] = [];
      group = { writes, results: commit(writes) };
    }
    const index = group.writes.push(write) - 1;
    return (await group.results)[index] as T;
  };
}
