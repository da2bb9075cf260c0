import { randomBytes } from 'node:crypto';
import { blameInputFor } from '@perfbot/contracts';
import { FORGES } from '@perfbot/forge';
import { ServerStartError, startServer } from '@perfbot/server';
import type { Environment } from '../settings/environment.js';
import { readMachineSettings } from '../settings/machine-settings.js';
import { readServerSettings } from '../settings/service-settings.js';
import { NOT_SET_UP } from '../settings/settings-file.js';
import { readWorkerMachine } from '../settings/worker-settings.js';
import { checkTargetEnv } from './check-target-env.js';
import { runWorker } from './run-worker.js';
import { createServiceLog, listenForStop } from './service-process.js';

/** Serves until told to stop. With no Redis of the operator's, no other worker can join, so it runs its own. */
export async function runServer(env: Environment): Promise<void> {
  if (!FORGES.some((kind) => kind.isConfigured(env))) console.error(NOT_SET_UP);
  const ofServer = readServerSettings(env);
  const settings = { ...ofServer, machines: await readMachineSettings(env, ofServer.publicUrl), providerEnv: env };
  for (const target of settings.machines?.targets ?? []) await checkTargetEnv(target);
  const machine = settings.redis === null ? await readWorkerMachine(env) : null;
  const log = createServiceLog(env);
  const token = settings.workerToken ?? randomBytes(32).toString('hex');
  const stop = listenForStop();

  const server = await startServer({ ...settings, workerToken: token, log }).catch(blameInputFor(ServerStartError));
  try {
    log.info(
      {
        url: server.url,
        webhookUrl: server.webhookUrl.replace(server.url, settings.publicUrl ?? server.url),
        dataDir: settings.dataDir,
      },
      `The server is ready. Jobs go through ${server.queue.description}${machine ? ' to a worker of its own' : ''}.`,
    );
    await (machine
      ? runWorker({ ...machine, serverUrl: server.url, token, queue: server.queue, log }, stop)
      : stop.asked);
  } finally {
    await server.close();
  }
}
