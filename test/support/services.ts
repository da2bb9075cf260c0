// The real services that system tests use. Nothing here falls back on a default socket or address.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import { allowedCores } from '@perfbot/sandbox';
import { inject, vi } from 'vitest';

export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Set by `npm run verify`, which starts the engine and builds the image. */
export const engine = { socket: process.env.PERFBOT_TEST_ENGINE, image: process.env.PERFBOT_TEST_IMAGE };
export const hasEngine = Boolean(engine.socket && engine.image);
export const hasRedis = Boolean(findProgram('redis-server'));
export const hasDotnet = Boolean(findProgram('dotnet'));
export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean);

export const REDIS_PASSWORD = 'the-password-of-this-redis';

/** A private Redis on a socket of its own. `address` has its password, unless `options` replace that. */
export async function startRedis(options = ['--requirepass', REDIS_PASSWORD]) {
  const dir = await mkdtemp(join(tmpdir(), 'perfbot-redis-'));
  const path = join(dir, 'redis.sock');
  const server = spawn('redis-server', ['--port', '0', '--unixsocket', path, '--save', '', '--dir', dir, ...options]);
  const exited = once(server, 'exit');
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => /ready to accept connections/i.test(text) && resolve(undefined));
    exited.then(() => reject(new Error('redis-server did not start')), reject);
  });
  return {
    path,
    address: options.join().includes(REDIS_PASSWORD) ? `${path}?password=${REDIS_PASSWORD}` : path,
    pid: server.pid,
    async close() {
      server.kill();
      await exited;
      await rm(dir, { recursive: true, force: true });
    },
  };
}

// Test files run side by side, each measuring on a core of its own, so that none waits for another's lock.
const cores = await allowedCores();
const ownCores = cores.length > 0 ? [cores[Number(process.env.VITEST_POOL_ID ?? 1) % cores.length]] : null;

/** A harness's files take longer to copy than most jobs to run, so all data folders have the same. */
export function withSharedTools(dataDir) {
  // A worker whose clock is set ahead would clear them away as stale, under the other tests.
  if (vi.isFakeTimers()) return dataDir;
  const [shared, own] = [join(inject('sharedCache'), 'tools'), join(dataDir, 'tools')];
  for (const folder of [shared, dataDir]) mkdirSync(folder, { recursive: true });
  if (!existsSync(own)) symlinkSync(shared, own);
  return dataDir;
}

/** Builds get no network, and an undecided benchmark is given up soon. */
export function testPipelineSettings(dataDir, sandbox) {
  return {
    ...PIPELINE_DEFAULTS,
    dataDir: withSharedTools(dataDir),
    owner: dataDir,
    sandbox: sandbox === 'docker' ? { kind: 'docker', socket: engine.socket } : { kind: 'process' },
    hostEnv: process.env,
    images: { javascript: engine.image ?? '', csharp: engine.image ?? '' },
    cores: ownCores,
    buildNetwork: 'none',
    limits: { ...PIPELINE_DEFAULTS.limits, benchmarkSeconds: 4 },
  };
}
