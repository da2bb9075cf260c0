import { setTimeout as sleep } from 'node:timers/promises';
import { ServerError } from './server-client.js';

const LONGEST_PAUSE_MS = 5000;

/** Repeats a call while the server is away, so that its restart costs no work. Rejects when the signal aborts. */
export async function persist<T>(call: () => Promise<T>, signal: AbortSignal, patienceMs = 30 * 60_000): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (let pauseMs = 200; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ServerError && error.isTransient) || Date.now() > deadline) throw error;
    }
    await sleep(pauseMs, undefined, { signal });
  }
}
