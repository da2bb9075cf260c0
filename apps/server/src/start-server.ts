import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { FORGES, kindOf } from '@perfbot/forge';
import { connectRedisQueue, type JobQueue, startEmbeddedQueue } from '@perfbot/queue';
import { fastify } from 'fastify';
import { Configs } from './config/configs.js';
import type { Context } from './context.js';
import { Forges } from './forges.js';
import { BranchSync } from './history/branch-sync.js';
import { regressionTracker } from './history/regression-tracker.js';
import { makeDrainable } from './http/drain.js';
import { addRoutes } from './http/routes.js';
import { createSite } from './http/site.js';
import { CatchUp } from './inbox/catch-up.js';
import { Inbox } from './inbox/inbox.js';
import { Dispatcher } from './jobs/dispatcher.js';
import { Forecaster } from './jobs/forecaster.js';
import { JobFiles } from './jobs/job-files.js';
import { removeOldFiles } from './jobs/retention.js';
import { TokenRevoker } from './jobs/token-revoker.js';
import { WorkerCleanup } from './jobs/worker-cleanup.js';
import { Links } from './links.js';
import { Loop } from './loop.js';
import { Providers } from './machines/providers.js';
import { Provisioner } from './machines/provisioner.js';
import { Sweeper } from './machines/sweeper.js';
import { workerArchive } from './machines/worker-archive.js';
import { Outbox } from './outbox/outbox.js';
import { SERVER_DEFAULTS, type ServerOptions, type ServerSettings } from './settings.js';
import { openStore, type Store } from './store/index.js';
import { ScheduleScan } from './triggers/schedule-scan.js';
import { scheduler } from './triggers/scheduler.js';

export interface Server {
  /** Where it listens. */
  url: string;
  /** The first forge's. */
  webhookUrl: string;
  /** Where that forge sends people back to when they have signed in. */
  callbackUrl: string;
  /** For a worker in the same process. */
  queue: JobQueue;
  /** Loses nothing: what is under way goes on at the next start. Close workers of this process first. */
  close(): Promise<void>;
}

/** A folder, the database, Redis or the port can't be had. The message says which. */
export class ServerStartError extends Error {}

export async function startServer(options: ServerOptions): Promise<Server> {
  const settings = { ...SERVER_DEFAULTS, ...options };
  const lacksSecret = settings.forges.some(
    ({ webhookSecrets: secrets }) => secrets.length === 0 || secrets.includes(''),
  );
  if (lacksSecret || settings.workerToken === '') {
    throw new ServerStartError("The server needs a webhook secret, and a workers' token can't be empty.");
  }
  const secrets = settings.forges.flatMap(({ webhookSecrets }) => [...new Set(webhookSecrets)]);
  if (new Set(secrets).size < secrets.length)
    throw new ServerStartError("Each forge needs a webhook secret of its own, or one could sign the other's webhooks.");
  const onQueueError = (error: Error): void => settings.log.warn(`Redis: ${error.message}`);
  let store: Store | undefined;
  let queue: JobQueue | undefined;
  try {
    for (const configDir of settings.forges.flatMap((forge) => forge.configDir ?? [])) {
      await readdir(configDir).catch((error: Error) => {
        throw new Error(`Can't read the folder of configurations: ${error.message}`);
      });
    }
    if (settings.machines) {
      await workerArchive().catch((error: Error) => {
        throw new Error(`Can't pack the worker that machines get: ${error.message}`);
      });
    }
    await mkdir(settings.dataDir, { recursive: true, mode: 0o700 });
    store = openStore(join(settings.dataDir, 'perfbot.db'));
    queue = await (settings.redis ? connectRedisQueue(settings.redis, onQueueError) : startEmbeddedQueue(onQueueError));
    return await serve(settings, store, queue);
  } catch (error) {
    await queue?.close();
    store?.close();
    throw new ServerStartError((error as Error).message, { cause: error });
  }
}

async function serve(settings: ServerSettings, store: Store, queue: JobQueue): Promise<Server> {
  const { log } = settings;
  const stopping = new AbortController();
  const http = fastify({ forceCloseConnections: true });
  const warn = (message: string): void => log.warn(message);
  const forges = new Forges(settings.forges.map((one) => kindOf(one).connect(one, stopping.signal, warn)));
  const links = new Links(() => (settings.publicUrl ?? url).replace(/\/+$/, ''), settings.manualUrl);
  const context: Context = {
    settings,
    store,
    queue,
    log,
    startedAt: Date.now(),
    stopping: stopping.signal,
    forges,
    configs: new Configs(log, store, forges),
    forecaster: new Forecaster(settings, store, queue),
    tokenRevoker: new TokenRevoker(store, forges, log),
    branchSync: new BranchSync(store),
    links,
    providers: new Providers(settings, store, links, stopping.signal),
    changed: () => {
      context.forecaster.forget();
      for (const loop of followers) loop.wake();
    },
  };
  const inbox = new Inbox(context);
  const followers = [
    new Dispatcher(context),
    new Provisioner(context),
    context.tokenRevoker,
    new Outbox(context),
    ...regressionTracker(context),
  ];
  const catchUps = new Map(forges.all.map((forge) => [forge, new CatchUp(context, forge, () => inbox.wake())]));
  const loops = [
    inbox,
    ...followers,
    ...catchUps.values(),
    ...forges.all.map((forge) => new ScheduleScan(context, forge)),
    new WorkerCleanup(context),
    new Sweeper(context),
    new Loop(() => removeOldFiles(context), 60_000, log),
    new Loop(scheduler(context), 1000, log),
  ];
  const drain = makeDrainable(http);
  for (const job of store.jobs.unfinished())
    if (job.attempt > 0) await new JobFiles(settings.dataDir, job).removePartials();
  addRoutes(http, createSite(context), {
    onDelivery: () => inbox.wake(),
    onRefusal: (forge) => catchUps.get(forge)?.afterRefusal(),
  });
  const url: string = await http.listen({ host: settings.host, port: settings.port });
  for (const loop of loops) loop.start();

  const first = forges.all[0]?.kind ?? FORGES[0];
  return {
    url,
    webhookUrl: url + first.webhookPath,
    callbackUrl: context.links.signInCallback(first),
    queue,
    async close() {
      await drain();
      const stopped = loops.map((loop) => loop.stop());
      stopping.abort();
      await Promise.all([http.close(), ...stopped]);
      await queue.close();
      store.close();
    },
  };
}
