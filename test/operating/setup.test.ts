import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BIN, commandEnvironment } from '../support/command.js';
import { startConversation } from '../support/conversation.js';
import { freePort, launch, perfbot, serverEnvironment } from '../support/processes.js';
import { command, QUICK } from '../support/sample-library.js';
import { chromiumPath, engine, hasEngine, hasRedis, startRedis } from '../support/services.js';

const as = 'maintainer';

async function doctor(env) {
  const { status, stdout } = await perfbot(['doctor', '--json'], env);
  const lines = JSON.parse(stdout).checks.map(({ name, status, findings }) => [
    name,
    [status, ...findings.map(({ message }) => message)].join('\n'),
  ]);
  return { status, ...Object.fromEntries(lines) };
}

describe.skipIf(!chromiumPath)('setup', () => {
  async function setUp(talk, ...flags) {
    const PERFBOT_SETTINGS = join(talk.dir, 'my settings/perfbot.env');
    const env = commandEnvironment({ PERFBOT_SETTINGS, PERFBOT_DATA_DIR: join(talk.dir, 'server') });
    const args = ['setup', '--org', 'acme', '--github-url', talk.github.url, ...flags];
    const child = spawn(BIN, args, { env });
    const exited = once(child, 'exit');
    const browser = await chromium.launch({ executablePath: chromiumPath });
    onTestFinished(() => void child.kill());
    try {
      const [url] = /http\S+/.exec(String(await once(child.stdout, 'data')));
      expect((await fetch(new URL('/created?code=a&state=b', url))).status).toBe(404);
      const page = await browser.newPage();
      await page.goto(url);
      await page.getByRole('button', { name: 'Continue on GitHub' }).click();
      await page.waitForURL(`${talk.github.url}/apps/perfbot/installations/new`);
    } finally {
      await browser.close();
    }
    expect((await exited)[0]).toBe(0);
    expect(statSync(PERFBOT_SETTINGS).mode & 0o777).toBe(0o600);
    const before = readFileSync(PERFBOT_SETTINGS, 'utf8');
    expect(await perfbot(args, env)).toMatchObject({ status: 2, stderr: expect.stringContaining('is there already') });
    expect(readFileSync(PERFBOT_SETTINGS, 'utf8')).toBe(before);
    return env;
  }

  test.skipIf(!hasEngine)('makes an App that answers a comment, and that doctor finds sound', async () => {
    const talk = await startConversation({ server: null });
    const PERFBOT_PORT = String(await freePort());
    const machine = {
      DOCKER_HOST: `unix://${engine.socket}`,
      PERFBOT_NODE_IMAGE: engine.image,
      PERFBOT_DOTNET_IMAGE: engine.image,
    };
    const written = await setUp(talk, '--public-url', `http://127.0.0.1:${PERFBOT_PORT}`);
    const env = { ...written, ...machine, PERFBOT_PORT, PERFBOT_BENCHMARK_SECONDS: '2' };
    const server = await launch('serve', env, 'The worker is ready');
    await talk.expectQuickRun(await talk.repository.openIssue({ as, title: 'Fast?', body: command('', QUICK) }));

    expect(await doctor(env)).toMatchObject({
      status: 0,
      GitHub: 'ok\nThe bot writes as perfbot[bot].',
      'public address': expect.stringMatching(/^warning\n127.0.0.1 is a private address[^\n]*$/),
      engine: 'ok',
      images: 'ok',
      'limits and pinning': 'ok',
      'build network': 'ok',
      noise: expect.stringMatching(/a change of [\d.]+% would have shown/),
    });
    expect(await server.stop()).toBe(0);
  });

  test('with no public address, polls', async () => {
    const talk = await startConversation({ server: null });
    const env = {
      ...(await setUp(talk)),
      PERFBOT_PORT: '0',
      PERFBOT_SANDBOX: 'process',
      PERFBOT_BENCHMARK_SECONDS: '0.1',
    };
    // The App is public, reads members and has signing in, or doctor would warn.
    expect((await doctor(env)).GitHub).toBe('ok\nThe bot writes as perfbot[bot].');
    const issue = await talk.repository.openIssue({ as, title: 'Fast?', body: command('', QUICK) });
    const server = await launch('serve', env, 'The worker is ready');
    await talk.expectQuickRun(issue);
    expect(talk.github.deliveries().filter(({ statusCode }) => statusCode !== 0)).toEqual([]);
    await talk.expectSilence();
    expect(await server.stop()).toBe(0);
  });
});

test.skipIf(!hasRedis)("doctor names each of a server's faults, with its fix", async () => {
  const appPermissions = { contents: 'write', issues: 'read', pull_requests: 'write' };
  const talk = await startConversation({ server: null, github: { appPermissions, appPrivateTo: 'acme' } });
  const redis = await startRedis([]);
  onTestFinished(redis.close);
  const client = new Redis(redis.path);
  await client.config('SET', 'maxmemory-policy', 'allkeys-lru').finally(() => client.disconnect());
  const extra = { PERFBOT_PUBLIC_URL: talk.github.url, PERFBOT_OWNERS: 'acme,absent', PERFBOT_REDIS_URL: redis.path };
  const env = serverEnvironment(talk, extra);

  const found = await doctor(env);
  expect(found.status).toBe(2);
  for (const fix of [
    'issues: write. Grant',
    'checks: write. Grant',
    'Take away contents: write',
    'installed for absent. It is private, so unless absent owns it, first make it public',
    'members: read, no team of acme is notified of a mention',
    'Set PERFBOT_CLIENT_ID',
  ])
    expect(found.GitHub).toContain(fix);
  expect(found.GitHub).toContain(`Set that to ${talk.github.url}/webhook`);
  const signingIn = { ...env, PERFBOT_CLIENT_ID: 'a', PERFBOT_CLIENT_SECRET: 'b' };
  expect((await doctor(signingIn)).GitHub).toContain("outside collaborators can't sign in");
  expect(found['public address']).toMatch(/^failed[\s\S]*answers 404, and not as perfbot does/);
  expect(found.Redis).toMatch(/allkeys-lru.*noeviction[\s\S]*without a password/);
  expect((await doctor({ ...env, PERFBOT_APP_ID: '99' })).GitHub).toMatch(/^failed[\s\S]*Check PERFBOT_APP_ID/);
  expect((await doctor({ ...env, PERFBOT_PORT: 'x' })).settings).toBe('failed\nPERFBOT_PORT: expected a port');
});

test("doctor names a machine's faults", async () => {
  expect(await doctor(commandEnvironment())).toMatchObject({
    status: 2,
    engine: expect.stringMatching(/^failed\nNo container engine answers. Start Docker/),
    noise: expect.stringMatching(/^skipped/),
  });
});

test.skipIf(!hasEngine)('doctor flags a missing image and a loose network', async () => {
  const env = {
    DOCKER_HOST: `unix://${engine.socket}`,
    PERFBOT_DOTNET_IMAGE: engine.image,
    PERFBOT_BUILD_NETWORK: 'host',
  };
  const PERFBOT_NODE_IMAGE = `127.0.0.1:${await freePort()}/missing`;
  expect(await doctor(commandEnvironment({ ...env, PERFBOT_NODE_IMAGE }))).toMatchObject({
    images: expect.stringMatching(/^failed\nFor JavaScript: The image .*missing is not on this machine/),
    'build network': expect.stringMatching(/^warning.*\n.*own services. Unset PERFBOT_BUILD_NETWORK/),
  });
});
