// Two sides' servers, compared.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { GENERATOR_FILES } from '@perfbot/timing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { labelsOf } from '../pipeline/scene.js';
import { freePort } from '../support/processes.js';
import { hasRedis } from '../support/services.js';
import { isRunning, START, twoSides } from './scene.js';

test('work, waiting and memory each show in their own rows, and every pair has fresh servers', async () => {
  const { measure, pids } = await twoSides();
  const rows = await measure({ requests: { work: '/work', sleep: '/sleep', hold: '/hold' } }, { rounds: 4 });
  for (const name of ['work time', 'work cpu', 'sleep time', 'hold memory'])
    expect(rows[name].ratio, name).toBeGreaterThan(1.7);
  expect(rows['work throughput']).toMatchObject({ direction: 'bigger', unit: 'req/s', pairs: 4, outputsDiffer: false });
  expect(rows['work throughput'].ratio).toBeLessThan(1 / 1.7);
  expect(rows['sleep time'].head).toBeGreaterThan(8e6);
  expect(rows['sleep p99'].head).toBeGreaterThan(8e6);
  expect(rows['sleep cpu'].head).toBeLessThan(4e6);
  expect(new Set(pids()).size).toBe(3 * 2 * (1 + 4));
  expect(pids().filter(isRunning)).toEqual([]);
});

test.each([
  ['has workers, behind a shell', `WORKERS=3 sh -c '${START}; true' | cat`, { concurrency: 6 }],
  ['is a daemon that ignores SIGTERM', `DAEMON=1 ${START}`, {}],
  ['is loaded at a rate', `${START} &`, { rate: 100 }],
])('a server that %s is measured whole, and ended', async (_, start, load) => {
  const { measure, pids } = await twoSides();
  const rows = await measure({ start, ...load, requests: { work: '/work' } }, { rounds: 3 });
  expect(rows['work cpu'].ratio).toBeGreaterThan(1.7);
  expect(rows['work time'].failure).toBeNull();
  expect(pids().filter(isRunning)).toEqual([]);
});

test.each([false, true])('on a fixed port each side meets its own server, with exclusive: %s', async (exclusive) => {
  const port = await freePort();
  // This server can't listen while its last launch's connections linger, as they might after a crash.
  const start = `LISTEN=${port} ${START}`;
  const rows = await (await twoSides()).measure({
    start,
    port,
    exclusive,
    requests: { crash: '/crash', one: '/total' },
  });
  expect(rows['one time'].warnings[0]).toContain('"total: 1" on main, but "total: 4" on PR');
});

test('servers that turn out to want the same lock take turns', async () => {
  const rows = await (await twoSides()).measure({ start: `flock -n "$PIDS" ${START}`, requests: { one: '/total' } });
  expect(rows['one time']).toMatchObject({ failure: null, pairs: 2, outputsDiffer: true });
});

test("a process that never rests is named, and doesn't hide a longer wait", async () => {
  const rows = await (await twoSides()).measure({
    start: `nice perl -e '1 while 1' & ${START}`,
    requests: { a: '/sleep' },
  });
  expect(rows['a time'].warnings).toContainEqual(expect.stringContaining('On PR a thread never rests'));
  expect(rows['a time'].ratio).toBeGreaterThan(1.5);
});

test("another program's server is not measured in a side's place", async () => {
  const other = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const { port } = other.address();
  const rows = await (await twoSides()).measure({ port, exclusive: true, requests: { one: '/' } });
  expect(rows['one time'].failure.message).toContain(`Another program listens on port ${port}`);
});

test('bodies differ only where each side is steady, and not by the order of keys', async () => {
  const requests = { total: '/total', varies: '/varies', keys: '/keys' };
  const rows = await (await twoSides()).measure({ requests }, { metrics: { time: {} } });
  expect(Object.entries(rows).map(([name, row]) => [name, row.outputsDiffer])).toEqual([
    ['total time', true],
    ['varies time', false],
    ['keys time', false],
  ]);
});

test('an error status or a crash fails the row, on the sides that had it', async () => {
  const rows = await (await twoSides()).measure({
    requests: { error: '/error', crash: '/crash', missing: '/missing' },
  });
  expect(Object.values(rows).map(({ verdict, failure }) => [verdict, labelsOf(failure)])).toEqual([
    ['failed', ['PR']],
    ['failed', ['PR']],
    ['failed', ['main', 'PR']],
  ]);
  expect(rows['error time'].base).toBeGreaterThan(0);
  expect(rows['error time'].failure).toMatchObject({
    message: expect.stringContaining('GET /error with status 500'),
    excerpt: 'no such table',
  });
  expect(rows['crash time'].failure).toMatchObject({
    message: 'The server exited with status 3.',
    excerpt: 'Error: out of widgets',
  });
});

test('a server that never listens is waited for once, whatever its requests', async () => {
  const { measure, sides } = await twoSides();
  const start = 'echo started | tee -a starts; sleep 100';
  const rows = await measure({ start, requests: { a: '/', b: '/' } }, { timeout: '1s' });
  expect(rows['b time'].failure).toMatchObject({
    message: expect.stringMatching(/did not listen on \$PORT.*Set port/),
  });
  expect(readFileSync(join(sides[0].sandbox.folders.work, 'starts'), 'utf8')).toBe('started\n');
});

test.skipIf(!hasRedis)('each side has a database of its own, which is prepared for, waited for and reset', async () => {
  const db = {
    start: 'redis-server --port $PORT --bind 127.0.0.1 --dir data --save ""',
    ready: 'redis-cli -p $PORT ping',
  };
  const rows = await (await twoSides()).measure(
    { dependencies: { db }, ready: '/loading', requests: { stored: '/stored' } },
    { prepare: 'mkdir data', reset: 'redis-cli -p $DB_PORT set side $(cat side.txt)' },
  );
  expect(rows['stored time'].warnings[0]).toContain('"1\\r" on main, but "4\\r" on PR');
});

test('a dependency that ends is named', async () => {
  const rows = await (await twoSides()).measure({ dependencies: { db: 'echo no room; exit 2' }, requests: { a: '/' } });
  expect(rows['a time'].failure).toMatchObject({
    message: 'The dependency db exited with status 2.',
    excerpt: 'no room',
  });
});

test('nothing is left when a sandbox is closed under load', async () => {
  const { withServer, sides, pids } = await twoSides();
  const work = withServer({ start: `DAEMON=1 ${START}`, requests: { a: '/' } }, (server) =>
    Promise.all([server.load({ count: 1e6, connections: 1, interval: 1e6, patience: 1e12 }), sides[0].sandbox.close()]),
  );
  await expect(work).rejects.toThrow('SIGKILL');
  expect(pids()).toHaveLength(1);
  await vi.waitUntil(() => !pids().some(isRunning), 20_000);
});

test('nothing is left when the driver is gone', async () => {
  const { sides, pids } = await twoSides();
  const { work, scratch } = sides[0].sandbox.folders;
  const options = { cwd: work, env: { PATH: process.env.PATH, ...sides[0].variables() } };
  const generator = spawn('perl', [join(GENERATOR_FILES.generator, 'main.pl')], {
    ...options,
    stdio: ['ignore', 'ignore', 'inherit', 'pipe', 'pipe'],
  });
  const hex = (text) => Buffer.from(text).toString('hex');
  const line = `PORT=${await freePort()} DAEMON=1 ${START}`;
  generator.stdio[3].write(`setUp folder=${hex(scratch)}\nstart output=${hex('log')} line=${hex(line)}\n`);
  await vi.waitUntil(() => pids().length === 1, 20_000);
  generator.stdio[3].destroy();
  await once(generator, 'exit');
  expect(pids().filter(isRunning)).toEqual([]);
});

test('a redirect gets a warning', async () => {
  const rows = await (await twoSides()).measure({ requests: { a: '/moved' } });
  expect(rows['a time'].warnings).toContainEqual(expect.stringMatching(/a redirect.*status: 308/));
});
