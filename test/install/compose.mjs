// Follows the manual's steps for Compose against the playground, from `setup` to a result.
//   DOCKER_HOST=unix://SOCKET [REDIS_IMAGE=…] node test/install/compose.mjs
// It needs root, `docker compose`, Chromium, and the images `perfbot` and `perfbot-node`.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPlayground } from '@perfbot/playground';
import { chromium } from 'playwright-core';
import { capture } from '../../infra/dev/shell.mjs';
import { inProject, temporaryFolder } from '../benchmarks/repository.mjs';
import { freePort } from '../faults/service.mjs';

const as = 'maintainer';
assert(process.env.DOCKER_HOST, 'Name the engine in DOCKER_HOST.');

const cwd = temporaryFolder();
const compose = async (...args) => (await promisify(execFile)('docker', ['compose', ...args], { cwd })).stdout;
const settings = {
  REDIS_PASSWORD: 'the-password-of-this-redis',
  REDIS_PORT: await freePort(),
  ENGINE_SOCKET: process.env.DOCKER_HOST.replace('unix://', ''),
  PERFBOT_WORKER_TOKEN: 'the-token-of-this-worker',
  PERFBOT_PORT: await freePort(),
  PERFBOT_CACHE_DIR: temporaryFolder(),
  PERFBOT_NODE_IMAGE: 'perfbot-node',
  PERFBOT_DOTNET_IMAGE: 'perfbot-node',
};
copyFileSync(inProject('infra/compose.yaml'), join(cwd, 'compose.yaml'));
writeFileSync(
  join(cwd, '.env'),
  Object.entries(settings)
    .map((entry) => `${entry.join('=')}\n`)
    .join(''),
);

async function setUp(github) {
  const flags = ['--org=acme', `--github-url=${github.url}`, `--public-url=http://127.0.0.1:${settings.PERFBOT_PORT}`];
  const args = ['compose', 'run', '--rm', '--no-deps', 'server', 'setup', ...flags];
  const child = spawn('docker', args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const [url] = /http\S+/.exec(String(await once(child.stdout, 'data')));
  const browser = await chromium.launch({ executablePath: capture(['sh', '-c', 'command -v chromium']) });
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByRole('button').click();
  const [status] = await exited;
  await browser.close();
  assert.equal(status, 0);
}

// Its own name, so that a real deployment on this engine is left alone.
process.env.COMPOSE_PROJECT_NAME = `perfbot-check-${process.pid}`;
const github = await startPlayground({ dataDir: temporaryFolder() });
try {
  github.addOrganization('acme');
  github.addUser(as);
  const files = { 'index.mjs': 'export const work = () => Math.random();' };
  const repository = await github.createRepository('acme/widgets', { permissions: { [as]: 'admin' }, files });
  await setUp(github);
  await compose('up', '--detach', '--wait');
  for (const service of ['server', 'worker']) console.log(await compose('exec', '-T', service, 'perfbot', 'doctor'));

  const body = "@perfbot\n```js\nimport { work } from './index.mjs';\nbench('work', work);\n```";
  const issue = await repository.openIssue({ as, title: 'Fast?', body });
  const result = await github.waitFor(() => issue.comments().find(({ body }) => body.includes(`cc @${as}`)));
  console.log(result.body);
  assert.match(result.body, /\| `work`/);
} catch (error) {
  console.error(await compose('logs', '--tail=20'));
  throw error;
} finally {
  await compose('down', '--volumes');
  await github.close();
}
