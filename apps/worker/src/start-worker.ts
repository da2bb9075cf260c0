import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createPipeline, type Pipeline } from '@perfbot/pipeline';
import { type JobQueue, type Listener, reachRedis } from '@perfbot/queue';
import type { Logger } from 'pino';
import { listenForOffers } from './listen-for-offers.js';
import { detectTags, readMachineFacts } from './machine/detect-tags.js';
import { tagSetsOf } from './machine/tag-sets.js';
import { ServerClient } from './server-client.js';
import type { WorkerSettings } from './settings.js';
import { WorkerLoop } from './worker-loop.js';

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
const PULL_MS = 15 * 60_000;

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
  const { serverUrl, token, queue, tags = [], systems = {}, once = false } = settings;
  const hasContainers = settings.pipeline.sandbox.kind === 'docker';
  if (!hasContainers && Object.keys(systems).length > 0) {
    throw new Error('A table of systems needs containers: plain processes have no image.');
  }
  const detected = detectTags(await readMachineFacts());
  const tagSetsWith = (releases: string[]): string[][] => tagSetsOf(detected, tags, releases, hasContainers);
  const { cores, dataDir } = settings.pipeline;
  const name = settings.name ?? defaultName([tagSetsWith(Object.keys(systems)), cores, dataDir]);
  // Workers of two servers may share a machine and a name, and must not clear away each other's containers.
  const owner = `${name}-${digest([serverUrl, dataDir])}`;

  const server = new ServerClient(serverUrl, token, name);
  const pipeline = await createPipeline({ ...settings.pipeline, owner });
  const zipPath = join(dataDir, 'uploads', `${owner}.zip`);
  await rm(zipPath, { force: true });
  const log = settings.log.child({ worker: name });
  const tagSets = tagSetsWith(await runnableSystems(pipeline, systems, log));
  const loop = new WorkerLoop({ name, server, pipeline, systems, zipPath }, { tagSets, isEphemeral: once }, log);
  const onOffer = (jobId: number): void => loop.offer(jobId);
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

async function runnableSystems(pipeline: Pipeline, systems: Record<string, string>, log: Logger): Promise<string[]> {
  const releases: string[] = [];
  for (const [release, image] of Object.entries(systems)) {
    await pipeline.tryImage(image, [], AbortSignal.timeout(PULL_MS)).then(
      () => releases.push(release),
      (error: Error) => log.warn({ image }, `${release} is not offered, because its image can't run: ${error.message}`),
    );
  }
  return releases;
}

/** The same after a restart, and different for each worker that is set up differently on one machine. */
function defaultName(setup: unknown): string {
  const host = hostname().replace(/^[^a-z\d]+|[^\w.-]/gi, '');
  return `${host.slice(0, 50) || 'worker'}-${digest(setup)}`;
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8);
}
