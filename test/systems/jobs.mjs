// `node infra/dev/wine/main.mjs --jobs [PART...]`: Windows's Node takes the sample from a forge, in each of the three ways.
// This file runs on Linux, and so do the server, Redis and the playground. Its working folder is perfbot's copy in Wine.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPlayground } from '@perfbot/playground';
import { inProject, temporaryFolder } from '../benchmarks/repository.mjs';
import { appSettings } from '../faults/fleet.mjs';
import { freePort, perfbot, redisAt, Service } from '../faults/service.mjs';
import { runParts } from './run-parts.mjs';

const PATIENCE_MS = 600_000;
/** Wine 8 lacks that option of a socket, and fails each connection that asks for it. */
const NO_KEEP_ALIVE =
  "data:text/javascript,import net from 'node:net'; net.Socket.prototype.setKeepAlive = function () { return this; };";
/** By its name alone, another program would start it, and get its signals. */
const NODE = `${process.env.WINEPATH.split(';')[0]}\\node.exe`;
const as = 'maintainer';
const sample = (path) => readFileSync(inProject(`packages/harnesses/src/javascript/samples/${path}`), 'utf8');
const inWine = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** Node for Windows can't write to a pipe of Linux's, so its output goes through a file. */
function windowsNode(defer, args, env) {
  const log = join(temporaryFolder(), 'output.txt');
  const output = openSync(log, 'w');
  const child = spawn('wine', [NODE, '--import', NO_KEEP_ALIVE, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', output, output],
  });
  const exited = once(child, 'exit').then(([status]) => ({ status, output: readFileSync(log, 'utf8') }));
  defer(async () => {
    child.kill('SIGKILL');
    console.log((await exited).output.slice(-3000));
  });
  return { child, exited, output: () => readFileSync(log, 'utf8') };
}

async function until(find) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(200)) if (find()) return find();
  assert.fail(`It never came: ${find}`);
}

async function openPull(defer, files = {}) {
  const dir = temporaryFolder();
  const github = await startPlayground({ dataDir: dir });
  defer(github.close);
  github.addOrganization('acme');
  github.addUser(as);
  const repository = await github.createRepository('acme/textkit', {
    permissions: { [as]: 'admin' },
    files: { 'package.json': sample('main/package.json'), 'index.js': sample('main/index.js'), ...files },
  });
  await repository.commit({ as, branch: 'faster', files: { 'index.js': sample('pull/index.js') } });
  return { dir, github, repository, pull: () => repository.openPull({ as, head: 'faster', title: 'Faster' }) };
}

async function serve(defer, settings) {
  const { dir, github, pull } = await openPull(defer);
  const [thread, port] = [await pull(), await freePort()];
  github.setWebhookUrl(`http://127.0.0.1:${port}/webhook`);
  const env = { ...appSettings(github, dir, port), PERFBOT_DATA_DIR: join(dir, 'server'), ...settings };
  const server = new Service(perfbot('serve'), env, /server is ready/);
  defer(() => server.stop());
  await server.start();
  async function ask() {
    await thread.comment({ as, body: `@perfbot -windows\n\`\`\`js\n${sample('snippet.js')}\`\`\`` });
    return (await until(() => thread.comments().find(({ body }) => body.includes(`cc @${as}`)))).body;
  }
  return { env, ask };
}

function checkVerdicts(markdown) {
  console.log(markdown);
  assert.match(markdown, /Windows/);
  assert.match(markdown, /^\|.*unique.*faster/m);
  assert.match(markdown, /^\|.*slugify.*slower/m);
  // By the wall clock, a busy machine may leave it open.
  assert.match(markdown, /^\|.*checksum.*(same|inconclusive)/m);
}

async function worker(defer) {
  const port = await freePort();
  const redis = redisAt(port, '--requirepass', 'the-password-of-this-redis');
  defer(() => redis.stop());
  await redis.start();
  const { env, ask } = await serve(defer, {
    PERFBOT_REDIS_URL: `redis://:the-password-of-this-redis@127.0.0.1:${port}`,
  });
  const start = (more) =>
    windowsNode(defer, ['apps/cli/bin/perfbot.js', 'worker'], {
      PERFBOT_SERVER_URL: env.PERFBOT_PUBLIC_URL,
      PERFBOT_WORKER_TOKEN: env.PERFBOT_WORKER_TOKEN,
      PERFBOT_CACHE_DIR: inWine(temporaryFolder()),
      ...more,
    });
  const refused = await start({}).exited;
  assert.match(refused.output, /set PERFBOT_SANDBOX=process/);
  assert.notEqual(refused.status, 0);

  const { child, exited, output } = start({ PERFBOT_SANDBOX: 'process' });
  await until(() => output().includes('worker is ready') || child.exitCode !== null);
  assert.equal(child.exitCode, null);
  checkVerdicts(await ask());
  // Wine makes it a Ctrl+C.
  child.kill('SIGINT');
  assert.equal((await exited).status, 0);
}

/** The provider only notes what a machine was given, and this process starts it. */
async function machine(defer) {
  const dir = temporaryFolder();
  const target = { tags: 'windows_x64', provider: 'executable', path: inProject('test/machines/local-provider.sh') };
  const targets = [{ ...target, settings: { DIR: dir, IDLE: 'true' } }];
  writeFileSync(join(dir, 'machines.yml'), JSON.stringify({ targets }));
  const { env, ask } = await serve(defer, {
    PERFBOT_MACHINES: join(dir, 'machines.yml'),
    // For the server's own worker, which gets no job.
    ...{ PERFBOT_SANDBOX: 'process', PERFBOT_CACHE_DIR: join(dir, 'cache') },
  });
  const result = ask();
  const given = await until(() =>
    (existsSync(join(dir, 'machines')) ? readdirSync(join(dir, 'machines')) : [])
      .map((name) => join(dir, 'machines', name, 'env'))
      .filter(existsSync)
      .map((path) => readFileSync(path, 'utf8'))
      .find(Boolean),
  );
  const variables = Object.fromEntries([...given.matchAll(/^(PERFBOT_\w+)=(.*)/gm)].map((line) => line.slice(1)));
  writeFileSync(join(dir, 'boot.mjs'), await (await fetch(`${env.PERFBOT_PUBLIC_URL}/api/machine/boot.mjs`)).text());
  const PERFBOT_CACHE_DIR = inWine(temporaryFolder());
  const { exited } = windowsNode(defer, [inWine(join(dir, 'boot.mjs'))], { ...variables, PERFBOT_CACHE_DIR });
  const { status } = await exited;
  checkVerdicts(await result);
  assert.equal(status, 0);
}

/** A stand-in for GitHub's service, which takes uploads and keeps nothing but their bytes. */
async function takeArtifacts(defer) {
  const blocks = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.url.includes('comp=block&')) blocks.push(body);
    response.end(JSON.stringify({ signedUploadUrl: `${url}/blob?signed`, artifactId: 1 }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, blocks };
}

/** The measuring step, as a release packs it on Linux. */
async function action(defer) {
  const { dir, github, repository, pull } = await openPull(defer, {
    'bench/text.js': sample('snippet.js'),
    '.github/perfbot.yml': 'suites: { text: { on: [pull_request], benchmarks: [{ javascript: bench/text.js }] } }',
  });
  const { number } = await pull();
  const token = repository.createJobToken({ contents: 'read', pull_requests: 'read' });
  const get = async (path) =>
    (
      await fetch(`${github.apiUrl}/repos/acme/textkit${path}`, { headers: { authorization: `token ${token}` } })
    ).json();
  const event = { action: 'opened', number, pull_request: await get(`/pulls/${number}`), repository: await get('') };
  const [packed, payload, summary] = ['action', 'event.json', 'summary.md'].map((name) => join(dir, name));
  writeFileSync(payload, JSON.stringify({ ...event, sender: event.pull_request.user }));
  writeFileSync(summary, '');
  execFileSync(process.execPath, [inProject('infra/dev/pack-action.mjs'), packed]);
  const artifacts = await takeArtifacts(defer);
  const measureOn = (RUNNER_ENVIRONMENT) =>
    windowsNode(defer, [inWine(join(packed, 'apps/action/bin/action.js'))], {
      ...{ INPUT_STEP: 'measure', INPUT_RUNNERS: 'windows_x64: windows-2025', INPUT_SHARDS: 1 },
      ...{ INPUT_NAME: 'perfbot', INPUT_TOKEN: token, GITHUB_API_URL: github.apiUrl, GITHUB_SERVER_URL: github.url },
      ...{ GITHUB_REPOSITORY: 'acme/textkit', GITHUB_RUN_ID: 1, GITHUB_EVENT_NAME: 'pull_request' },
      ...{ GITHUB_EVENT_PATH: inWine(payload), GITHUB_STEP_SUMMARY: inWine(summary) },
      ...{ RUNNER_TEMP: inWine(temporaryFolder()), RUNNER_ENVIRONMENT, ACTIONS_RESULTS_URL: artifacts.url },
      ACTIONS_RUNTIME_TOKEN: `.${Buffer.from('Actions.Results:run:job').toString('base64url')}.`,
    }).exited;

  const refused = await measureOn('self-hosted');
  assert.match(refused.output, /::error::On Windows, code runs in no container/);
  assert.equal(refused.status, 1);
  assert.equal((await measureOn('github-hosted')).status, 0);
  checkVerdicts(readFileSync(summary, 'utf8'));
  assert.ok(Buffer.concat(artifacts.blocks).includes('report.json'));
}

await runParts({ worker, machine, action });
// A part that has failed may still be waiting.
process.exit();
