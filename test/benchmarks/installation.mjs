// A server, its Redis and a worker, against the playground.

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import { startPlayground } from '@perfbot/playground';
import { startServer } from '@perfbot/server';
import { openStore } from '@perfbot/server/store';
import { startWorker } from '@perfbot/worker';
import { pino } from 'pino';
import { appSettings } from '../support/app-settings.mjs';
import { temporaryFolder } from './repository.mjs';

export const as = 'maintainer';

/** With no `machine`, the worker uses plain processes. */
export async function withInstallation(machine, work) {
  const dataDir = temporaryFolder();
  const serverDir = join(dataDir, 'server');
  const log = pino({ level: 'warn' });
  const github = await startPlayground({ dataDir });
  const running = [github];
  try {
    github.addOrganization('acme');
    github.addUser(as);
    const token = crypto.randomUUID();
    const server = await startServer({
      dataDir: serverDir,
      forges: [appSettings(github, ['acme'])],
      workerToken: token,
      log,
    });
    const store = openStore(join(serverDir, 'perfbot.db'));
    running.unshift(server, store);
    github.setWebhookUrl(server.webhookUrl);
    const pipeline = {
      ...PIPELINE_DEFAULTS,
      ...{ dataDir: join(dataDir, 'cache'), owner: dataDir, hostEnv: process.env, sandbox: { kind: 'process' } },
      ...(machine && {
        ...{ sandbox: { kind: 'docker', socket: machine.socket }, cores: machine.cores, buildNetwork: 'none' },
        images: { javascript: machine.image, csharp: machine.image },
      }),
    };
    running.unshift(await startWorker({ serverUrl: server.url, token, queue: server.queue, pipeline, log }));

    const createRepository = (name, files) =>
      github.createRepository(`acme/${name}`, { permissions: { [as]: 'admin' }, files });
    /** Until nothing is left to measure, check, search or say. */
    async function atRest() {
      const { deliveries, jobs, seriesGroups, bisections, findings, messages } = store;
      const pending = () => [
        ...[deliveries.dueIds(2 ** 50), messages.accountsDue(2 ** 50)],
        ...[jobs.unfinished(), seriesGroups.due(), bisections.idle(), findings.due()],
      ];
      while (store.transaction(pending).flat().length > 0) await sleep(100);
    }
    return await work({ github, server, serverDir, store, createRepository, atRest });
  } finally {
    for (const part of running) await part.close();
  }
}
