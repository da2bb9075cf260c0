import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../pipeline/scene.js';

const BOOT = fileURLToPath(new URL('../../apps/server/assets/boot.mjs', import.meta.url));

/** Each request gets the next answer, and none once they have run out. */
async function boot(...answers) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url.replace('/api/machine', ''));
    const [status, body, headers] = answers.shift() ?? [];
    if (status) response.writeHead(status, headers).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const env = { PERFBOT_SERVER_URL: `http://127.0.0.1:${server.address().port}/`, PERFBOT_MACHINE: 'one' };
  const options = { env: { ...env, PERFBOT_MACHINE_TOKEN: 'token', PATH: process.env.PATH, TMPDIR: scratch() } };
  const { code, stderr } = await promisify(execFile)(process.execPath, [BOOT], options).catch((error) => error);
  return { code, stderr, paths };
}

test('a machine waits for a server that is away, and ends at its deadline though the server never answers again', async () => {
  const { code, stderr } = await boot([502, {}], [200, { jobId: 1, secondsLeft: 0.2, env: {} }]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/answered 502.*\n.*has reached its deadline/)]);
});

test('it follows no redirect, which might lead away from TLS', async () => {
  expect(await boot([307, {}, { location: '/elsewhere' }])).toMatchObject({ code: 1, paths: ['/join'] });
});

test("it tells the server when perfbot can't be started", async () => {
  const { code, paths } = await boot([200, { jobId: 1, secondsLeft: 600, env: {} }], [200, 'no archive'], [200, {}]);
  expect([code, paths]).toEqual([1, ['/join', '/perfbot.tar.gz', '/leave']]);
});
