import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { connectGitHub, connectSignIn, GitHubApp } from '@perfbot/github';
import { connectRedisQueue, type JobQueue, startEmbeddedQueue } from '@perfbot/queue';
import { openStore, type Store } from '@perfbot/store';
import { fastify } from 'fastify';
import { Configs } from './config/configs.js';
import type { Context } from './context.js';
import { BranchLines } from './history/branch-lines.js';
import { Historian } from './history/historian.js';
import { makeDrainable } from './http/drain.js';
import { addRoutes } from './http/routes.js';
import { createSite } from './http/site.js';
import { sweepDeliveries } from './inbox/delivery-sweep.js';
import { Inbox } from './inbox/inbox.js';
import { Poller } from './inbox/poller.js';
import { Dispatcher } from './jobs/dispatcher.js';
import { Forecaster } from './jobs/forecaster.js';
import { JobFiles } from './jobs/job-files.js';
import { removeOldFiles } from './jobs/retention.js';
import { WorkerSweep } from './jobs/worker-sweep.js';
import { Links } from './links.js';
import { Loop } from './loop.js';
import { Outbox } from './outbox/outbox.js';
import { SERVER_DEFAULTS, type ServerOptions, type ServerSettings } from './settings.js';
import { Scheduler } from './triggers/scheduler.js';
import { Survey } from './triggers/survey.js';

export interface Server {
  /** Where it listens. */
  url: string;
  webhookUrl: string;
  /** Where GitHub sends people back to when they have signed in. */
  callbackUrl: string;
  /** For a worker in the same process. */
  queue: JobQueue;
  /** Loses nothing: what is under way goes on at the next start. Close workers of this process first. */
  close(): Promise<void>;
}

/** A folder, the database, Redis or the port can't be had. The message says which. */
export class ServerStartError extends Error {}

const SWEEP_INTERVAL_MS = 5 * 60_000;

export async function startServer(options: ServerOptions): Promise<Server> {
  const settings = { ...SERVER_DEFAULTS, ...options };
  if (settings.webhookSecrets.length === 0 || [...settings.webhookSecrets, settings.workerToken].includes('')) {
    throw new ServerStartError("The server needs a webhook secret, and a workers' token can't be empty.");
  }
  const onQueueError = (error: Error): void => settings.log.warn(`Redis: ${error.message}`);
  let store: Store | undefined;
  let queue: JobQueue | undefined;
  try {
    if (settings.configDir) {
      await readdir(settings.configDir).catch((error: Error) => {
        throw new Error(`Can't read the folder of configurations: ${error.message}`);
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
  const github = connectGitHub(settings.github, stopping.signal, (message) => log.warn(message));
  const context: Context = {
    settings,
    store,
    queue,
    log,
    startedAt: Date.now(),
    github,
    configs: new Configs(settings, store, github),
    forecaster: new Forecaster(settings, store, queue),
    lines: new BranchLines(store),
    links: new Links(() => (settings.publicUrl ?? url).replace(/\/+$/, ''), settings.manualUrl),
    changed: () => {
      context.forecaster.forget();
      dispatcher.wake();
      outbox.wake();
      historian.wake();
    },
  };
  const inbox = new Inbox(context);
  const dispatcher = new Dispatcher(context);
  const outbox = new Outbox(context);
  const historian = new Historian(context);
  const [scheduler, survey] = [new Scheduler(context), new Survey(context)];
  const workerSweep = new WorkerSweep(context);
  const loops = [
    inbox,
    dispatcher,
    outbox,
    historian,
    catchingUp(context, () => inbox.wake()),
    new Loop(() => workerSweep.step(), 1000, log),
    new Loop(() => removeOldFiles(context), 60_000, log),
    new Loop(() => scheduler.step(), 1000, log),
    new Loop(() => survey.step(), 1000, log),
  ];

  const authorization = settings.signIn && connectSignIn(settings.signIn, settings.github.apiUrl, stopping.signal);
  const drain = makeDrainable(http);
  for (const job of store.jobs.unfinished())
    if (job.attempt > 0) await new JobFiles(settings.dataDir, job).removePartials();
  addRoutes(http, createSite(context, authorization, stopping.signal), () => inbox.wake());
  const url: string = await http.listen({ host: settings.host, port: settings.port });
  for (const loop of loops) loop.start();

  return {
    url,
    webhookUrl: `${url}/webhook`,
    callbackUrl: context.links.signInCallback,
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

/** Only an App can have GitHub repeat the webhooks that it missed. */
function catchingUp(context: Context, onDelivery: () => void): Loop {
  const { github, settings, log } = context;
  if (settings.pollSeconds === null && github instanceof GitHubApp)
    return new Loop(() => sweepDeliveries(context, github), SWEEP_INTERVAL_MS, log);
  const poller = new Poller(context, onDelivery);
  return new Loop(
    () => poller.step(),
    settings.pollSeconds === null ? SWEEP_INTERVAL_MS : settings.pollSeconds * 1000,
    log,
  );
}
