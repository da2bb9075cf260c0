// Ordinary bad snippets and build scripts. They aim only at servers and files that their own test has made.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Docker from 'dockerode';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BIN, commandEnvironment } from '../support/command.js';
import { containersUnder, imageCalled } from '../support/containers.js';
import { engine, hasEngine } from '../support/services.js';
import { LIST, pipelineIn, repository, scratch, writeFiles } from './scene.js';

const MIB = 1024 ** 2;
const IDLE = "bench('idle', () => 1);";
const building = (script) => ({ request: { config: JSON.stringify({ build: script }) } });

async function loopbackServer(answer) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url} ${request.headers.authorization ?? ''}`.trim());
    answer(request, response);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { seen, port: server.address().port };
}

/** Asks for each URL directly, through the proxy, and through a tunnel. */
const PROBE = `const http = require('http'), { port } = new URL(process.env.HTTP_PROXY);
const ask = (options) => new Promise((done) => http.request({ host: '127.0.0.1', agent: false, ...options })
  .on('response', (reply) => done(reply.resume().statusCode)).on('error', (error) => done(error.code))
  .on('connect', (reply, socket) => { socket.destroy(); done(reply.statusCode); }).end());
(async () => { for (const url of process.argv.slice(2).map((text) => new URL(text))) console.log('SAW',
  await ask({ port: url.port }), await ask({ port, path: url.href }), await ask({ port, method: 'CONNECT', path: url.host })); })();`;

describe.skipIf(!hasEngine)('in a container', () => {
  test("a build can't reach this machine, except where the operator has named it", async () => {
    const [closed, named] = await Promise.all([1, 2].map(() => loopbackServer((_, response) => response.end())));
    const { run } = await pipelineIn('docker', { buildNetwork: 'fenced', buildHosts: [`127.0.0.1:${named.port}`] });
    const urls = [`127.0.0.1:${closed.port}`, `localhost:${closed.port}`, `127.0.0.1:${named.port}`];
    const script = ['true', `node probe.cjs ${urls.map((url) => `http://${url}/`).join(' ')}`];
    const { log, failures } = await run(repository({ 'probe.cjs': PROBE }), IDLE, { ...building(script), ...LIST });

    expect(failures).toEqual([]);
    expect(log.match(/(?<=\] SAW ).*/g)).toEqual([
      'ECONNREFUSED 403 403',
      'ECONNREFUSED 403 403',
      'ECONNREFUSED 200 200',
    ]);
    expect([closed.seen, named.seen]).toEqual([[], ['GET /']]);
    expect(log).toContain('localhost is a private address, and the operator has not named it in PERFBOT_BUILD_HOSTS');
  });

  test("npm installs from a mirror whose credentials it never sees, and can't publish there", async () => {
    const dir = writeFiles(scratch(), {
      'package/package.json': { name: 'helper', version: '1.0.0' },
      'package/index.js': 'module.exports = 7;',
    });
    const tarball = execFileSync('tar', ['-czC', dir, 'package']);
    const mirror = await loopbackServer(({ url, headers }, response) => {
      const version = { name: 'helper', version: '1.0.0', dist: { tarball: `http://${headers.host}/npm/helper.tgz` } };
      const index = { name: 'helper', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
      if (headers.authorization !== 'Bearer hush-hush') response.writeHead(401).end();
      else if (url.endsWith('.tgz')) response.end(tarball);
      else response.setHeader('content-type', 'application/json').end(JSON.stringify(index));
    });
    const npmRegistry = `http://:hush-hush@127.0.0.1:${mirror.port}/npm/`;
    const { run } = await pipelineIn('docker', { buildNetwork: 'fenced', mirrors: { npm: npmRegistry } });
    const build =
      'env; grep -rs hush /tmp /work/node_modules || true; npm publish --//npm.mirror.invalid/npm/:_authToken=x || true';
    const manifest = { name: 'mine', version: '2.0.0', dependencies: { helper: '1' } };
    const request = { config: JSON.stringify({ build: ['npm install', build] }) };
    const code = "console.log('GOT', require('helper')); bench('idle', () => 1);";
    const { log } = await run(repository({ 'package.json': manifest }), code, { request, ...LIST });

    expect(log).toMatch(/npm_config_registry=http:\/\/npm.mirror.invalid\/npm\/[\s\S]*E405[\s\S]*GOT 7/);
    expect(log).not.toContain('hush-hush');
    expect(mirror.seen).toContain('GET /npm/helper.tgz Bearer hush-hush');
    expect(mirror.seen.filter((line) => !line.startsWith('GET '))).toEqual([]);
  });

  test("a benchmark sees no engine, no other side's files and none of the worker's", async () => {
    const { run, settings } = await pipelineIn('docker');
    const code = `const fs = require('fs'), path = require('path');
      const outside = ${JSON.stringify([engine.socket, settings.dataDir])}.filter((one) => fs.existsSync(one));
      const find = require('child_process').spawnSync('find', ['/work', '/tmp', '/perfbot-data', '-name', 'side-*.txt', '-o', '-type', 's']);
      console.log('SAW', JSON.stringify([outside, String(find.stdout).trim()])); ${IDLE}`;
    const commits = repository({ 'side-both.txt': '' }, { 'side-head.txt': '' });
    const { log } = await run(commits, code, LIST);
    expect(log).toContain('[main] SAW [[],"/work/side-both.txt"]');
    expect(log).toMatch(/\[PR\] SAW .*side-head/);
  });

  test('endless output, disk use and forking each end with their reason, and the next job runs', async () => {
    const limits = { outputBytes: 8 * MIB, diskBytes: 64 * MIB, processes: 64 };
    const { run, settings } = await pipelineIn('docker', { limits });
    const commits = repository({ 'index.js': '' });
    const failureOf = async (code, job) => {
      const { failures, rows } = await run(commits, code, job);
      return failures[0] ?? rows.bad.failure;
    };
    const fill =
      "const file = require('fs').openSync('/tmp/big', 'w'); for (;;) require('fs').writeSync(file, Buffer.alloc(1 << 20));";

    expect((await failureOf(IDLE, building('yes'))).message).toBe('The build printed over the limit of 8 MiB.');
    expect((await failureOf(IDLE, building('while :; do sleep 60 & done'))).message).toMatch('limit on processes');
    const flood = "bench('bad', () => { for (;;) require('fs').writeSync(1, 'x'.repeat(9999)); });";
    expect((await failureOf(flood)).message).toMatch('printed over the limit of 8 MiB');
    expect(await failureOf(`bench('bad', () => { ${fill} });`)).toMatchObject({
      step: 'measure',
      message: "The job's files outgrew the limit of 64 MiB.",
    });
    expect((await run(commits, IDLE)).rows.idle.verdict).toBe('added');
    expect([readdirSync(join(settings.dataDir, 'jobs')), await containersUnder(settings.dataDir)]).toEqual([[], []]);
  });

  test('an endless loop stops when the process that started it is killed', async () => {
    const { dir, commits } = repository({ 'loop.js': "require('fs').writeFileSync('/tmp/looping', ''); for (;;);" });
    const env = commandEnvironment({ DOCKER_HOST: `unix://${engine.socket}`, PERFBOT_NODE_IMAGE: engine.image });
    const owner = spawn(BIN, ['run', '--head', commits[0], '--snippet', 'loop.js', '--sandbox', 'docker'], {
      cwd: dir,
      env,
    });
    onTestFinished(() => void owner.kill());
    const isLooping = () => execFileSync('find', [env.PERFBOT_CACHE_DIR, '-name', 'looping']).length > 0;
    await vi.waitUntil(
      () =>
        Promise.resolve()
          .then(isLooping)
          .catch(() => false),
      { timeout: 60_000, interval: 200 },
    );
    const [id] = await containersUnder(env.PERFBOT_CACHE_DIR);
    const container = new Docker({ socketPath: engine.socket }).getContainer(id);
    onTestFinished(() => container.remove({ force: true }));

    owner.kill('SIGKILL');
    await expect.poll(async () => (await container.inspect()).State.Running, { timeout: 20_000 }).toBe(false);
  });

  test("the operator's choice of runtime reaches the engine", async () => {
    const { run } = await pipelineIn('docker', { containerRuntime: 'not-installed' });
    expect((await run(repository({ a: '' }), IDLE)).failures[0].message).toMatch(/unknown runtime.*not-installed/i);
  });

  test('builds and pulled images go when they are old, and no other image does', async () => {
    const [pulled, own] = [await imageCalled('Pulled'), await imageCalled('Own')];
    const { run, recover, settings } = await pipelineIn('docker');
    await run(repository({ a: '' }), IDLE, { image: own, ...LIST });
    const [builds, note] = [join(settings.dataDir, 'builds'), join(settings.dataDir, 'images/note')];
    const fresh = readdirSync(builds);
    writeFileSync(note, `1 ${pulled}`);
    mkdirSync(join(builds, 'old'));
    writeFileSync(join(builds, 'old/bytes'), '1');
    for (const path of [note, join(builds, 'old')]) utimesSync(path, 1, 1);

    expect(await recover()).toBeNull();
    const tags = (await new Docker({ socketPath: engine.socket }).listImages()).flatMap(({ RepoTags }) => RepoTags);
    expect([pulled, own].map((name) => tags.includes(`${name}:latest`))).toEqual([false, true]);
    expect([existsSync(note), readdirSync(builds)]).toEqual([false, fresh]);
  });
});
