import { setTimeout as sleep } from 'node:timers/promises';
import { type Listener, QueueWatch } from '@perfbot/queue';
import type { Logger } from 'pino';
import type { ServerClient } from './server-client.js';

const POLL_MS = 500;
const RECONNECT_MS = 5000;
/** The operator may have changed Redis so that it can have users. */
const ASK_AGAIN_MS = 5 * 60_000;

/**
 * Fetches the worker's offers from the server: when Redis tells of one, or at an interval while it has no Redis.
 * `place` is where this machine reaches Redis, if not where the server says.
 */
export function listenForOffers(
  server: ServerClient,
  place: string | null,
  log: Logger,
  onOffer: (jobId: number) => void,
): Listener {
  const closing = new AbortController();
  const { signal } = closing;
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});
  let watch: QueueWatch | null = null;
  let wake = (): void => {};

  async function watchRedis(): Promise<void> {
    let isLost = false;
    while (!signal.aborted) {
      try {
        // Asked each time, because a Redis that restarts forgets its users.
        const access = await server.findRedis(signal);
        if (access === null) {
          await pause(ASK_AGAIN_MS);
          continue;
        }
        watch = await QueueWatch.open(access, place);
        while (!signal.aborted) {
          await watch.wait();
          isLost = false;
          wake();
        }
      } catch (error) {
        if (!isLost && !signal.aborted) log.warn(`Polling for jobs until Redis is back: ${(error as Error).message}`);
        isLost = true;
      } finally {
        watch?.close();
        watch = null;
        wake();
      }
      await pause(RECONNECT_MS);
    }
  }

  async function fetchOffers(): Promise<void> {
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      // The heartbeat deals with a server that is away, or that refuses this worker.
      for (const jobId of await server.takeOffers(signal).catch(() => [])) onOffer(jobId);
      await (watch && !signal.aborted ? woken : pause(POLL_MS));
    }
  }

  void watchRedis();
  const fetching = fetchOffers();
  return {
    close() {
      closing.abort();
      watch?.close();
      wake();
      return fetching;
    },
  };
}
