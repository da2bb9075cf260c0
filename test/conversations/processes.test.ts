import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { BIN, commandEnvironment } from '../support/command.js';
import { startConversation, WORKER_TOKEN } from '../support/conversation.js';
import { launch, serverEnvironment } from '../support/processes.js';
import { command, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';
import { hasRedis } from '../support/services.js';

const as = 'maintainer';

/** A folder with every program of the path but one. */
function pathWithout(program, dir) {
  mkdirSync(dir);
  const names = new Set([program]);
  for (const folder of [dirname(process.execPath), '/usr/bin', '/bin']) {
    for (const name of readdirSync(folder).filter((one) => !names.has(one))) {
      names.add(name);
      symlinkSync(join(folder, name), join(dir, name));
    }
  }
  return dir;
}

test('serve with no settings points to setup', () => {
  const { status, stderr } = spawnSync(BIN, ['serve'], { env: commandEnvironment(), encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/run perfbot setup.*PERFBOT_APP_ID is not set/s)]);
});

test('with no Redis installed, serve runs jobs in its own process, but only in plain ones if told to', async () => {
  const talk = await startConversation({ server: null });
  const env = serverEnvironment(talk, { PATH: pathWithout('redis-server', join(talk.dir, 'bin')) });
  expect(spawnSync(BIN, ['serve'], { env, encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`PERFBOT_SANDBOX=process in ${env.PERFBOT_SETTINGS}`),
  });

  const server = await launch('serve', { ...env, PERFBOT_SANDBOX: 'process' }, 'The worker is ready');
  expect(server.said).toMatch(/a queue inside this process[\s\S]*plain processes, with no isolation/);
  talk.github.setWebhookUrl(`${server.url}/webhook`);
  const code = `if (Object.keys(process.env).some((name) => /SECRET/.test(name))) process.exit(1);\n${QUICK}`;
  const issue = await talk.repository.openIssue({ as, title: 'How fast?', body: command('', code) });
  expect((await talk.expectQuickRun(issue)).body).toContain('(https://perfbot.example/bench/jobs/');
  await talk.expectSilence();
  expect(await server.stop()).toBe(0);
});

describe.skipIf(!hasRedis)('with Redis', () => {
  test("serve's private Redis ends with it, even when it is killed", async () => {
    const talk = await startConversation({ server: null });
    const TMPDIR = join(talk.dir, 't');
    mkdirSync(TMPDIR);
    const env = serverEnvironment(talk, { PERFBOT_SANDBOX: 'process', TMPDIR });
    const server = await launch('serve', env, 'The worker is ready');
    expect(server.said).toContain('a private redis-server');
    expect(readdirSync(TMPDIR)).toEqual([expect.stringContaining('perfbot-redis-')]);
    await server.stop('SIGKILL');
    await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), 10_000);
  });

  test('a separate server and worker give one result, though each is killed on the way', async () => {
    const talk = await startConversation({ server: null, withRedis: true });
    const shared = { PERFBOT_REDIS_URL: talk.redis.address, PERFBOT_WORKER_TOKEN: WORKER_TOKEN };
    let server = await launch('serve', serverEnvironment(talk, shared), 'The server is ready');
    const { url } = server;
    talk.github.setWebhookUrl(`${url}/webhook`);
    const env = commandEnvironment({
      ...shared,
      PERFBOT_SERVER_URL: url,
      PERFBOT_SANDBOX: 'process',
      PERFBOT_TAGS: 'big',
    });
    const refusal = (wrong) => spawnSync(BIN, ['worker'], { env: { ...env, ...wrong }, encoding: 'utf8' });
    expect(refusal({ PERFBOT_WORKER_TOKEN: 'not-the-token-of-this-server' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("token is not the server's"),
    });
    expect(refusal({ PERFBOT_REDIS_URL: join(talk.dir, 'none.sock') })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Can't connect to Redis at .*none\.sock/),
    });
    let worker = await launch('worker', env, 'The worker is ready');

    const gate = talk.gate();
    const issue = await talk.repository.openIssue({
      as,
      title: 'How fast?',
      body: command('-big', waitingFor(gate.file)),
    });
    const status = await talk.expectStatus(issue);
    await status.until(/Compiling/);
    await Promise.all([server.stop('SIGKILL'), worker.stop('SIGKILL')]);
    await gate.open();

    server = await launch(
      'serve',
      serverEnvironment(talk, { ...shared, PERFBOT_PORT: new URL(url).port }),
      'The server',
    );
    worker = await launch('worker', env, 'The worker is ready');
    await talk.expectComment(issue, QUICK_RESULT);
    await status.until(/Failed/);
    await talk.expectSilence();
    expect([await worker.stop(), await server.stop()]).toEqual([0, 0]);
  });
});
