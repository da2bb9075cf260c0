// Each fault gets the fleet and a function that posts one command. It returns when the fleet is whole again.
import { on } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOST_SECONDS } from './fleet.mjs';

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
