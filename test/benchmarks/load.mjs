// A real server and Redis under load, on loopback.
//   node test/benchmarks/load.mjs [deliveries|artifact|queue]
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPlayground } from '@perfbot/playground';
import { connectRedisQueue } from '@perfbot/queue';
import { openStore } from '@perfbot/server/store';
import { appSettings } from '../faults/fleet.mjs';
import { freePort, perfbot, redisAt, Service } from '../faults/service.mjs';
import { commit, perfbotRun, temporaryFolder } from './repository.mjs';

const as = 'maintainer';
const SECONDS = 60;
const MAX_MB = 300;

const rank = (times, share) => Math.round(times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]);
const peakMb = ({ pid }) => Math.round(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

/** Rejects on any status but 2xx and 409. `body` may be a stream, and a large answer is only counted. */
function send(url, method = 'GET', headers = {}, body = '') {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers }, async (reply) => {
      let bytes = 0;
      for await (const piece of reply) bytes += piece.length;
      if (reply.statusCode < 300 || reply.statusCode === 409) resolve({ status: reply.statusCode, bytes });
      else reject(new Error(`${method} ${url}: ${reply.statusCode}`));
    }).on('error', reject);
    if (body instanceof Readable) body.pipe(outgoing);
    else outgoing.end(body);
  });
}

async function withServer(work) {
  const dir = temporaryFolder();
  const github = await startPlayground({ dataDir: dir });
  const [port, redisPort] = [await freePort(), await freePort()];
  const redisUrl = `redis://127.0.0.1:${redisPort}`;
  const settings = { ...appSettings(github, dir, port), PERFBOT_DATA_DIR: dir, PERFBOT_REDIS_URL: redisUrl };
  const [redis, server] = [redisAt(redisPort), new Service(perfbot('serve'), settings, /is ready/)];
  const url = settings.PERFBOT_PUBLIC_URL;
  try {
    await redis.start();
    await server.start();
    github.setWebhookUrl(`${url}/webhook`);
    github.addOrganization('acme');
    github.addUser(as);
    const repository = await github.createRepository('acme/widgets', { permissions: { [as]: 'admin' } });
    const issue = await repository.openIssue({
      as,
      title: 'Fast?',
      body: "@perfbot\n```js\nbench('a', () => 1);\n```",
    });
    await github.waitFor(() => issue.comments()[0]);
    await issue.comment({ as, body: 'Ordinary talk, as most comments are. '.repeat(10) });
    const { headers, body } = github.deliveries().at(-1);

    /** The last comment again, as a new one. */
    function deliver(number) {
      const text = body.replace(/("comment":{"id":)\d+/, `$1${number}`);
      const signature = `sha256=${createHmac('sha256', github.app.webhookSecret).update(text).digest('hex')}`;
      return send(
        `${url}/webhook`,
        'POST',
        { ...headers, 'x-github-delivery': randomUUID(), 'x-hub-signature-256': signature },
        text,
      );
    }
    function workerCalls(name) {
      const own = {
        authorization: `Bearer ${settings.PERFBOT_WORKER_TOKEN}`,
        'x-perfbot-worker': name,
        'x-perfbot-session': randomUUID(),
      };
      return (path, sent = {}) =>
        sent instanceof Readable
          ? send(`${url}/api/worker${path}`, 'PUT', { ...own, 'content-type': 'application/octet-stream' }, sent)
          : send(
              `${url}/api/worker${path}`,
              'POST',
              { ...own, 'content-type': 'application/json' },
              JSON.stringify(sent),
            );
    }
    const store = openStore(join(dir, 'perfbot.db'));
    return await work({ url, redisUrl, server, store, deliver, workerCalls, payloadBytes: body.length }).finally(
      store.close,
    );
  } finally {
    await Promise.all([server.stop(), redis.stop(), github.close()]);
  }
}

/** Each is timed from when it was due, so that a slow reply can't hide the wait of those behind it. */
async function deliveries({ server, store, deliver, payloadBytes }) {
  const [start, replies] = [performance.now(), []];
  for (let number = 0; number < 200 * SECONDS; number++) {
    const due = start + 5 * number;
    if (due > performance.now()) await sleep(due - performance.now());
    replies.push(deliver(number).then(({ status }) => (status === 202 ? performance.now() - due : Infinity)));
  }
  const times = await Promise.all(replies);
  const [p99, megabytes] = [rank(times, 0.99), peakMb(server)];
  const backlog = store.deliveries.countPending();
  console.table({
    stored: times.length,
    payloadBytes,
    'median, ms': rank(times, 0.5),
    'p99, ms': p99,
    backlog,
    megabytes,
  });
  return p99 < 100 && megabytes < MAX_MB;
}

async function artifact({ url, server, store, workerCalls }) {
  const call = workerCalls('only');
  await call('/register', { tagSets: [[]] });
  while ((await call('/jobs/1/claim')).status !== 200) await sleep(50);
  const [piece, start] = [randomBytes(1e6), performance.now()];
  await call('/jobs/1/1/zip', Readable.from(Array(1000).fill(piece)));
  const { bytes } = await send(`${url}/jobs/${store.jobs.get(1).link}/artifacts.zip`);
  const megabytes = peakMb(server);
  console.table({ bytes, 'up and down, s': Math.round((performance.now() - start) / 100) / 10, megabytes });
  return bytes === 1e9 && megabytes < MAX_MB;
}

function sampleReport() {
  const dir = temporaryFolder();
  const head = commit(dir, { 'a.js': "bench('a', () => Math.random());" });
  return perfbotRun(dir, ['--head', head, '--snippet', 'a.js', '--sandbox', 'process']).report;
}

/** 200 people's jobs for 10 targets. Each simulated worker takes 5 to 15 s for one. */
async function queue({ url, redisUrl, server, store, deliver, workerCalls }) {
  const report = sampleReport();
  const first = store.runs.get(1);
  await server.stop();
  store.transaction(() => {
    for (let number = 0; number < 5500; number++) {
      const run = store.runs.add({ ...first, requester: `person-${number % 200}` });
      for (const offset of [0, 1]) store.jobs.add(run.id, null, [`kind${(number + offset) % 10}`]);
      store.messages.add(first.threadId, { kind: 'status', runId: run.id });
    }
  });
  await server.start();
  const times = {};
  async function timed(name, call) {
    const start = performance.now();
    const reply = await call();
    times[name] = [...(times[name] ?? []), performance.now() - start];
    return reply;
  }
  const offers = await connectRedisQueue(redisUrl, console.error);
  const end = Date.now() + 1000 * SECONDS;
  const listeners = [];

  async function work(number) {
    const call = workerCalls(`worker-${number}`);
    let [offer, job, doneAt] = [null, null, 0];
    listeners.push(
      await offers.listen(`worker-${number}`, (id) => {
        offer = id;
      }),
    );
    await sleep(10 * number);
    await timed('register', () => call('/register', { tagSets: [[`kind${number % 10}`]] }));
    while (Date.now() < end) {
      if (job && Date.now() > doneAt) {
        await timed('end', () => call(`/jobs/${job.jobId}/1/end`, { kind: 'report', report }));
        job = null;
      } else if (!job && offer) {
        const jobId = offer;
        offer = null;
        const { status } = await timed('claim', () => call(`/jobs/${jobId}/claim`));
        if (status === 200) [job, doneAt] = [{ jobId, attempt: 1, progress: null }, Date.now() + 5000 + 100 * number];
      }
      await timed('heartbeat', () => call('/heartbeat', { isListening: true, job }));
      await sleep(1000);
    }
  }
  async function visit() {
    for (let number = 0; Date.now() < end; number++) {
      await timed('webhook', () => deliver(number));
      for (const path of ['/api/v1/queue', '/metrics', '/api/v1/repos/acme/widgets/runs'])
        await timed(path, () => send(url + path));
      await sleep(1000);
    }
  }
  await Promise.all([visit(), ...Array.from({ length: 100 }, (_, number) => work(number))]);
  await Promise.all(listeners.map((listener) => listener.close()));
  await offers.close();

  const rows = Object.entries(times).map(([name, all]) => [
    name,
    { calls: all.length, 'median, ms': rank(all, 0.5), 'slowest, ms': rank(all, 1) },
  ]);
  const waiting = store.jobs.unfinished().length;
  console.table(Object.fromEntries(rows));
  console.table({ 'unfinished at the end': waiting, megabytes: peakMb(server) });
  return waiting >= 10_000 && times.end.length > 100 && rank(Object.values(times).flat(), 1) < 1000;
}

const PARTS = { deliveries, artifact, queue };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  if (!(await withServer(PARTS[name]))) process.exitCode = 1;
}
