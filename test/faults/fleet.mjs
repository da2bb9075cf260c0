// A server, Redis, two workers and a container engine, each a real process, against the playground.
import { execFile } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPlayground } from '@perfbot/playground';
import { allowedCores } from '@perfbot/sandbox';
import { startEngine } from '../../infra/dev/engine.mjs';
import { asRoot, capture, run } from '../../infra/dev/shell.mjs';
import { baseSystem } from '../../infra/dev/test-image.mjs';
import { temporaryFolder } from '../benchmarks/repository.mjs';
import { freePort, perfbot, redisAt, Service } from './service.mjs';
import { startWire } from './wire.mjs';

export const LOST_SECONDS = 5;
const REDIS_PASSWORD = 'the-password-of-this-redis';
const WORKER_TOKEN = 'the-token-of-these-workers';

/** The settings that join a server to the playground. */
export function appSettings({ apiUrl, app }, dir, port) {
  writeFileSync(join(dir, 'app.pem'), app.privateKey);
  return {
    PERFBOT_APP_ID: app.id,
    PERFBOT_PRIVATE_KEY_FILE: join(dir, 'app.pem'),
    PERFBOT_WEBHOOK_SECRET: app.webhookSecret,
    PERFBOT_GITHUB_API_URL: apiUrl,
    PERFBOT_OWNERS: 'acme',
    PERFBOT_PORT: port,
    PERFBOT_PUBLIC_URL: `http://127.0.0.1:${port}`,
    PERFBOT_WORKER_TOKEN: WORKER_TOKEN,
  };
}

/** `defer` takes what must be undone. `traffic` emits `call`, with a request's text and any worker that made it. */
export async function startFleet(defer) {
  const dir = temporaryFolder();
  const TMPDIR = join(dir, 'tmp');
  mkdirSync(TMPDIR);
  /** Small enough to be filled. */
  const smallDisk = (name) => {
    const path = join(dir, name);
    mkdirSync(path);
    run(asRoot(['mount', '-t', 'tmpfs', '-o', `size=192m,uid=${process.getuid()}`, 'perfbot-soak', path]));
    defer(() => run(asRoot(['umount', '--lazy', path])));
    return path;
  };
  const started = (service) => {
    defer(() => service.stop());
    return service.start();
  };
  const wired = async (...args) => {
    const wire = await startWire(...args);
    defer(wire.close);
    return wire;
  };

  const engine = await startEngine();
  defer(engine.stop);
  const docker = (...args) => capture(['docker', `--host=unix://${engine.socket}`, ...args]);
  // Its registry hangs up on everyone, so it can't be pulled again.
  const registry = await wired(0);
  registry.cut();
  const image = `127.0.0.1:${registry.port}/job`;
  const container = docker('create', docker('import', baseSystem()), 'true');
  docker('cp', realpathSync(process.execPath), `${container}:/usr/local/bin/node`);
  docker('commit', container, 'spare');
  docker('rm', container);
  docker('tag', 'spare', image);

  const traffic = new EventEmitter();
  const github = await startPlayground({ dataDir: dir });
  defer(github.close);
  github.observe(
    ({ request }) => request && traffic.emit('call', `${request.method} ${request.path} ${request.body?.body}`),
  );
  const [port, redisPort] = [await freePort(), await freePort()];
  const redis = await started(redisAt(redisPort, '--requirepass', REDIS_PASSWORD));
  github.setWebhookUrl(`http://127.0.0.1:${port}/webhook`);
  const serverDisk = smallDisk('server');
  const settings = {
    ...{ ...appSettings(github, dir, port), TMPDIR, PERFBOT_DATA_DIR: serverDisk, PERFBOT_LOST_SECONDS: LOST_SECONDS },
    ...{
      PERFBOT_REDIS_URL: `redis://:${REDIS_PASSWORD}@127.0.0.1:${redisPort}`,
      PERFBOT_RUNS_PER_USER_PER_DAY: 10_000,
    },
    ...{ PERFBOT_WRITES_PER_MINUTE: 10_000, PERFBOT_WRITES_PER_HOUR: 100_000 },
  };
  const server = await started(new Service(perfbot('serve'), settings, /server is ready/));

  const onServer = async (...args) => {
    const [program, ...rest] = perfbot(...args);
    return (await promisify(execFile)(program, rest, { env: server.env })).stdout;
  };
  const addToken = async (name) => /PERFBOT_WORKER_TOKEN=(\S+)/.exec(await onServer('token', 'add', name))[1];

  const workers = [];
  const cores = await allowedCores();
  for (const [index, name] of ['first', 'second'].entries()) {
    const worker = { name, disk: smallDisk(name) };
    worker.wires = [await wired(port, (text) => traffic.emit('call', text, worker)), await wired(redisPort)];
    const env = {
      ...{ TMPDIR, PERFBOT_WORKER_NAME: name, PERFBOT_WORKER_TOKEN: await addToken(name), PERFBOT_TAGS: 'one,two' },
      PERFBOT_SERVER_URL: `http://127.0.0.1:${worker.wires[0].port}`,
      PERFBOT_REDIS_URL: `redis://127.0.0.1:${worker.wires[1].port}`,
      ...{ DOCKER_HOST: `unix://${engine.socket}`, PERFBOT_NODE_IMAGE: image, PERFBOT_BENCHMARK_SECONDS: 0.05 },
      ...{ PERFBOT_CACHE_DIR: worker.disk, PERFBOT_SPARE_DISK_MB: 8, PERFBOT_CORES: cores[index % cores.length] },
    };
    worker.service = await started(new Service(perfbot('worker'), env, /worker is ready/));
    workers.push(worker);
  }
  const parts = { github, server, serverDisk, redis, workers, engine, docker, image, traffic };
  return { ...parts, dir, temporary: TMPDIR, onServer, addToken, started };
}
