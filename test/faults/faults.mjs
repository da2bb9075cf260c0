// Each fault gets the fleet and a function that posts one command. It returns when the fleet is whole again.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOST_SECONDS } from './fleet.mjs';
import { inRedis, isAtRest } from './remains.mjs';
import { perfbot, Service } from './service.mjs';

const PATIENCE_MS = 180_000;
const BUILDING = /"step":"build"/;
const MEASURING = /"step":"measure"/;
const UPLOADING = /^PUT \S+\/zip /;
const COMMENTS = /\/issues\/\d+\/comments$/;

/** Posts a command, and acts at the first request that matches. */
const at = (pattern, act, wishes) => async (fleet, post) => {
  const calls = on(fleet.traffic, 'call', { signal: AbortSignal.timeout(PATIENCE_MS) });
  const posted = post(wishes);
  for await (const [text, worker] of calls) {
    if (pattern.test(text)) return Promise.all([act(fleet, worker), posted]);
  }
};

const killServer = ({ server }) => server.restart();
const killWorker = (_, { service }) => service.restart();
const SLOW = { isSlow: true };

async function fill(disk) {
  const path = join(disk, 'filling');
  try {
    writeFileSync(path, Buffer.alloc(200 * 2 ** 20));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
  await sleep(3000);
  rmSync(path);
}

async function revoke(fleet, { name, service }) {
  assert.equal(await service.expectEnd(() => fleet.onServer('token', 'revoke', name)), 1);
  assert.deepEqual(
    (await inRedis(fleet)).filter((entry) => entry.includes(`.${name}.`)),
    [],
  );
  service.env.PERFBOT_WORKER_TOKEN = await fleet.addToken(name);
  await service.start();
}

/** Of the commands that the backup has no result of, some are in it, one is answered later, and one never is. */
async function restore(fleet, post) {
  const { server, serverDisk, onServer } = fleet;
  const backup = join(fleet.dir, 'backup.zip');
  await post(SLOW);
  await post(SLOW);
  await onServer('backup', backup);
  await post();
  for (const end = Date.now() + PATIENCE_MS; !isAtRest(fleet) && Date.now() < end; ) await sleep(200);
  await post(SLOW);
  await server.stop();
  for (const name of readdirSync(serverDisk)) rmSync(join(serverDisk, name), { recursive: true });
  await onServer('restore', backup);
  rmSync(backup);
  await server.start();
}

const gitHubFails = (fault) => (fleet, post) => {
  fleet.github.failNext({ method: 'POST', path: COMMENTS, ...fault });
  return post();
};

export const FAULTS = {
  'server killed while reading the command': at(/^GET \S+\/permission/, killServer),
  'server killed while reacting': at(/^POST \S+\/reactions/, killServer),
  'server killed while posting the status': at(/^POST \S+\/comments \*\*\[Run/, killServer),
  'server killed at a claim': at(/^POST \S+\/claim /, killServer),
  'server killed at an upload': at(UPLOADING, killServer),
  'server killed at a report': at(/^POST \S+\/end /, killServer),
  'server killed while posting the result': at(/^POST \S+\/comments ###/, killServer),
  'worker killed while building': at(BUILDING, killWorker, { needsBuild: true }),
  'worker killed while measuring': at(MEASURING, killWorker, SLOW),
  'worker killed while uploading': at(UPLOADING, killWorker),
  'worker revoked while measuring': at(MEASURING, revoke, SLOW),
  async 'worker for one job killed, never to return'({ workers, dir, started }, post) {
    const own = { PERFBOT_WORKER_NAME: randomUUID(), PERFBOT_TAGS: 'spare', PERFBOT_CACHE_DIR: join(dir, 'spare') };
    const env = { ...workers[0].service.env, ...own };
    const worker = await started(new Service(perfbot('worker', '--once'), env, /worker is ready/));
    await post();
    await worker.stop();
  },
  'server restored from a backup': restore,

  async 'Redis stopped, and restarted empty'({ redis }, post) {
    await redis.stop();
    await post();
    await sleep(1500);
    await redis.start();
  },
  'worker cut off from Redis and the server': at(
    MEASURING,
    async (_, { wires }) => {
      for (const wire of wires) wire.cut();
      await sleep(1000 * (LOST_SECONDS + 2));
      for (const wire of wires) wire.isCut = false;
    },
    SLOW,
  ),

  'engine restarted': at(MEASURING, ({ engine }) => engine.restart(), SLOW),
  async 'image missing, and its pull failing'(fleet, post) {
    fleet.docker('rmi', fleet.image);
    await at(/pulling it failed/, () => fleet.docker('tag', 'spare', fleet.image))(fleet, post);
  },
  "worker's disk full": at(MEASURING, (_, { disk }) => fill(disk), SLOW),
  "server's disk full": at(MEASURING, ({ serverDisk }) => fill(serverDisk), SLOW),

  'GitHub answers 502': gitHubFails({ status: 502, when: 'before' }),
  'GitHub answers 502 after making the comment': gitHubFails({ status: 502, when: 'after' }),
  'GitHub answers 403 with retry-after': gitHubFails({ status: 403, headers: { 'retry-after': '2' } }),
  'GitHub answers 429 with retry-after': gitHubFails({ status: 429, headers: { 'retry-after': '2' } }),
  'token expired': at(/^POST \S+\/claim /, ({ github }) => github.expireTokens()),
  async 'thread locked for a while'(_, post) {
    const thread = await post();
    await thread.lock({ as: 'maintainer' });
    await sleep(2000);
    await thread.unlock({ as: 'maintainer' });
  },

  async 'delivery repeated'({ github }, post) {
    await post();
    const { guid } = github.deliveries().findLast(({ event }) => event === 'issues');
    await Promise.all([github.redeliver(guid), github.redeliver(guid)]);
  },
  async 'deliveries out of order'({ github }, post) {
    github.holdDeliveries();
    await post();
    await post();
    await github.releaseDeliveries({ order: 'newest-first' });
  },
  async 'delivery missed while the server was down'({ server }, post) {
    await server.stop();
    await post();
    await server.start();
  },
};
