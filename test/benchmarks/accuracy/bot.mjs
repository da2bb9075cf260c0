// The bot's own delays: a server, Redis and a worker with containers, against the playground.
import { join } from 'node:path';
import { PIPELINE_DEFAULTS } from '@perfbot/measure';
import { startPlayground } from '@perfbot/playground';
import { startServer } from '@perfbot/server';
import { median } from '@perfbot/stats';
import { startWorker } from '@perfbot/worker';
import { pino } from 'pino';
import { temporaryFolder } from '../repository.mjs';

const CACHED_RUNS = 5;
const library = (rounds) => ({
  'package.json': '{ "name": "widgets", "type": "module", "main": "index.js" }',
  'index.js': `export function work() { let state = 1; for (let i = 0; i < ${rounds}; i++) state = Math.imul(state ^ i, 16777619); return state; }`,
});
// Only the first launch of each side is logged.
const COMMAND = `@perfbot
\`\`\`js
import { work } from 'widgets';
let first;
bench('work', () => ((first ??= Date.now()), work()), { teardown: () => console.log('first call at', first) });
\`\`\``;

async function timeRun(github, pull) {
  const results = () => pull.comments().filter(({ body }) => body.includes('cc @maintainer'));
  const before = results().length;
  const commented = Date.now();
  const comment = await pull.comment({ as: 'maintainer', body: COMMAND });
  await github.waitFor(() => pull.reactions(comment.id)[0], { timeoutMs: 60_000 });
  const reacted = Date.now();
  const { body } = await github.waitFor(() => results()[before], { timeoutMs: 300_000 });
  const answered = Date.now();
  const log = await (await fetch(/\[Log\]\(([^)]+)\)/.exec(body)[1])).text();
  const firstCalls = [...log.matchAll(/first call at (\d+)/g)].map(([, time]) => Number(time));
  const logStart = Date.parse(/Started at (\S+)/.exec(log)[1]);
  return {
    reaction: (reacted - commented) / 1000,
    firstSlice: (Math.min(...firstCalls) - commented) / 1000,
    result: (answered - logStart) / 1000 - Number(/([\d.]+)\S* +work: time /.exec(log)[1]),
    builds: log.match(/Building /g)?.length ?? 0,
  };
}

/** The medians of several runs after a first one, in seconds, and how many builds they made in all. */
export async function measureBot({ socket, image, cores }) {
  const dataDir = temporaryFolder();
  const log = pino({ level: 'warn' });
  const github = await startPlayground({ dataDir });
  const running = [github];
  try {
    github.addOrganization('acme');
    github.addUser('maintainer');
    const token = crypto.randomUUID();
    const server = await startServer({
      dataDir: join(dataDir, 'server'),
      github: { apiUrl: github.apiUrl, appId: github.app.id, privateKey: github.app.privateKey },
      webhookSecrets: [github.app.webhookSecret],
      owners: ['acme'],
      workerToken: token,
      log,
    });
    running.unshift(server);
    github.setWebhookUrl(server.webhookUrl);
    const pipeline = {
      ...PIPELINE_DEFAULTS,
      ...{ dataDir: join(dataDir, 'cache'), owner: dataDir, hostEnv: process.env, cores, buildNetwork: 'none' },
      ...{ sandbox: { kind: 'docker', socket }, images: { javascript: image, csharp: image } },
    };
    running.unshift(await startWorker({ serverUrl: server.url, token, queue: server.queue, pipeline, log }));

    const permissions = { maintainer: 'admin' };
    const repository = await github.createRepository('acme/widgets', { permissions, files: library(1000) });
    await repository.commit({ as: 'maintainer', branch: 'slower', files: library(2000) });
    const pull = await repository.openPull({ as: 'maintainer', head: 'slower' });
    await timeRun(github, pull);
    const runs = [];
    while (runs.length < CACHED_RUNS) runs.push(await timeRun(github, pull));
    const typical = (figure) => median(runs.map((run) => run[figure]));
    const builds = runs.reduce((total, run) => total + run.builds, 0);
    return { reaction: typical('reaction'), firstSlice: typical('firstSlice'), result: typical('result'), builds };
  } finally {
    for (const part of running) await part.close();
  }
}
