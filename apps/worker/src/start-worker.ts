import { WORKER_API } from '@perfbot/contracts/worker';
import { type JobQueue, type Listener, reachRedis } from '@perfbot/queue';
import { listenForOffers } from './listen-for-offers.js';
import { prepareWorker } from './prepare-worker.js';
import { ServerClient } from './server-client.js';
import type { WorkerSettings } from './settings.js';

export interface Worker {
  name: string;
  /** One set of tags for each system that it offers. */
  tagSets: string[][];
  /** Resolves when it has stopped: with the reason if the server dismissed it, and otherwise with null. */
  stopped: Promise<string | null>;
  /** Takes no further job, and stops when the one under way is handed in. */
  drain(): void;
  /** Stops its job and hands that back to the queue. */
  close(): Promise<void>;
}

/** The engine, Redis or the server can't be had, or the settings disagree. The message says which. */
export class WorkerStartError extends Error {}

const LEAVE_MS = 3000;

/** Resolves once the server knows the worker. */
export async function startWorker(settings: WorkerSettings): Promise<Worker> {
  try {
    await checkConnection(settings);
    return await joinServer(settings);
  } catch (error) {
    throw new WorkerStartError((error as Error).message, { cause: error });
  }
}

/** Rejects unless the server would have this worker, and any Redis that it has been given answers. */
export async function checkConnection(settings: Pick<WorkerSettings, 'serverUrl' | 'token' | 'queue'>): Promise<void> {
  const { serverUrl, token, queue } = settings;
  if (isOwnQueue(queue)) return;
  if (!(await new ServerClient(serverUrl, token, 'joining').takesWorkers(new AbortController().signal)))
    throw new Error('The server has no PERFBOT_REDIS_URL, so no other worker can join it.');
  if (queue !== null) await reachRedis(queue);
}

function isOwnQueue(queue: WorkerSettings['queue']): queue is JobQueue {
  return queue !== null && typeof queue !== 'string';
}

async function joinServer(settings: WorkerSettings): Promise<Worker> {
  const { queue } = settings;
  const { name, tagSets, server, loop, log } = await prepareWorker(settings, WORKER_API);
  const onOffer = (jobId: number): void => void loop.offer(jobId);
  let listener: Listener;
  try {
    await loop.register();
    listener = isOwnQueue(queue) ? await queue.listen(name, onOffer) : listenForOffers(server, queue, log, onOffer);
  } catch (error) {
    await loop.end();
    throw error;
  }

  const stopped = (async () => {
    const dismissal = await loop.sendHeartbeats().then(
      () => null,
      (error: Error) => error.message,
    );
    await Promise.all([listener.close(), loop.end()]);
    // A server that doesn't hear this finds out from the silence.
    if (dismissal === null) await server.leave(AbortSignal.timeout(LEAVE_MS)).catch(() => {});
    return dismissal;
  })();
  const close = async (): Promise<void> => {
    await Promise.all([loop.end(), stopped]);
  };
  return { name, tagSets, stopped, drain: () => loop.drain(), close };
}
