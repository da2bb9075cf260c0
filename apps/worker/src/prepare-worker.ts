import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createPipeline, type Pipeline } from '@perfbot/pipeline';
import type { Logger } from 'pino';
import { detectTags, readMachineFacts } from './machine/detect-tags.js';
import { tagSetsOf } from './machine/tag-sets.js';
import { ServerClient } from './server-client.js';
import type { WorkerSettings } from './settings.js';
import { WorkerLoop } from './worker-loop.js';

const PULL_MS = 15 * 60_000;

interface PreparedWorker {
  name: string;
  tagSets: string[][];
  server: ServerClient;
  loop: WorkerLoop;
  log: Logger;
}

/** Finds out what the machine is, and makes all that a worker needs, without a word to the server. */
export async function prepareWorker(settings: Omit<WorkerSettings, 'queue'>, api: string): Promise<PreparedWorker> {
  const { serverUrl, token, tags = [], systems = {} } = settings;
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

  const server = new ServerClient(serverUrl, token, name, api);
  const pipeline = await createPipeline({ ...settings.pipeline, owner });
  const zipPath = join(dataDir, 'uploads', `${owner}.zip`);
  await rm(zipPath, { force: true });
  const log = settings.log.child({ worker: name });
  const tagSets = tagSetsWith(await runnableSystems(pipeline, systems, log));
  const registration = { tagSets, isEphemeral: settings.once ?? false, hasContainers };
  const loop = new WorkerLoop({ name, server, pipeline, systems, zipPath }, registration, log);
  return { name, tagSets, server, loop, log };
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
