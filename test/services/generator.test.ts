// One server, and the load on it.
import { readFileSync } from 'node:fs';
import { allowedCores } from '@perfbot/sandbox';
import { expect, test } from 'vitest';
import { twoSides } from './scene.js';

const CLOSED = { count: 6, connections: 2, interval: 0, patience: 1e12 };
const latenciesOf = ({ starts, ends }) => starts.map((start, index) => ends[index] - start);
const asking = (request) => ({ requests: { one: request } });

test.each([
  ['GET /chunks', 200, 'in\r\n0\r\n\r\nbit'],
  ['GET /close', 200, 'to the end'],
  ['GET /drop', 200, 'unannounced'],
  ['GET /empty', 204, ''],
  ['GET /gzip', 200, 'packed\n'],
  ['HEAD /', 200, ''],
  ['GET /loading', 200, 'ok'],
  ['GET /large', 200, 'x'.repeat(2 ** 21)],
  [{ path: '/missing', status: 404 }, 404, 'no route'],
])('%j is read to its end, again and again', async (request, status, body) => {
  await (await twoSides()).withServer(asking(request), async (server, first) => {
    expect([first.status, first.body === body]).toEqual([status, true]);
    expect(latenciesOf(await server.load(CLOSED)).filter((ns) => ns > 0)).toHaveLength(6);
  });
});

test('a request is sent as it was written, with a body that the socket takes in parts', async () => {
  const request = {
    method: 'put',
    path: '/echo?q=é$(x)',
    headers: { accept: 'a/b', 'X-Key': 7 },
    body: 'é'.repeat(1e5),
  };
  const { body } = await (await twoSides()).withServer(asking(request), (_, first) => first);
  expect(body.split('\r\n')).toEqual([
    'PUT /echo?q=%C3%A9$(x) HTTP/1.1',
    'Host: localhost',
    'User-Agent: perfbot',
    'accept: a/b',
    'X-Key: 7',
    'Content-Length: 200000',
    '',
    '200000',
  ]);
});

test.each([
  ['GET /other', /is not plain HTTP\/1/],
  ['GET /hang', /did not answer GET \/hang within 1 s/],
  ['GET /reset', /closed the connection before it had answered GET \/reset/],
  [{ path: '/', status: 201 }, /answered GET \/ with status 200/],
])('%j is a failure that says why', async (request, message) => {
  const entry = { timeout: request === 'GET /hang' ? '1s' : '1m' };
  const load = (server) => server.load({ ...CLOSED, connections: 1 });
  await expect((await twoSides()).withServer(asking(request), load, { entry })).rejects.toThrow(message);
});

test.each([1, 64])(
  'at a rate, on %d connections, a stall counts against every request that it delays',
  async (connections) => {
    // The stall of 300 ms meets the last of the two requests that the slice was planned to have.
    const load = { count: 2, connections, interval: 10e6, patience: 20e6 };
    const latencies = await (await twoSides()).withServer(asking('/stall'), (server) =>
      server.load(load).then(latenciesOf),
    );
    expect(latencies.length).toBeGreaterThanOrEqual(30);
    expect(latencies.filter((ns) => ns > 100e6).length).toBeGreaterThanOrEqual(10);
  },
);

test('a rate is kept within slices and between them, and one that is too high is noticed', async () => {
  await (await twoSides()).withServer(asking('/sleep'), async (server) => {
    const startedAt = performance.now();
    for (const count of [3, 1, 1]) await server.load({ count, connections: 1, interval: 50e6, patience: 1e12 });
    expect(performance.now() - startedAt).toBeGreaterThan(195);
    const { isBehind } = await server.load({ count: 10, connections: 4, interval: 3e6, patience: 1 });
    expect(isBehind).toBe(true);
  });
});

test('the server and the generator each keep to their cores', async () => {
  const all = await allowedCores();
  const cores = { server: all.slice(-1), generator: all.slice(0, 1) };
  const statusOf = (pid) => readFileSync(`/proc/${pid}/status`, 'utf8');
  const parentOf = (pid) => /PPid:\s*(\d+)/.exec(statusOf(pid))[1];
  async function check(server, { body }) {
    expect(body).toBe(`Cpus_allowed_list:\t${cores.server}\n`);
    const { pids } = await server.usage();
    expect(statusOf(parentOf(parentOf(pids[0])))).toContain(`Cpus_allowed_list:\t${cores.generator}\n`);
  }
  await (await twoSides()).withServer(asking('/cores'), check, { cores });
});

test('a request that is never answered ends the load, although all others are', async () => {
  const load = ({ sandbox }) => sandbox.ask('load', { ...CLOSED, patience: 1, timeout: 100e6 }, 'GET /lose');
  await expect((await twoSides()).withServer({ ...asking('/lose'), concurrency: 2 }, load)).rejects.toThrow(
    /did not answer GET \/lose .* 2 connections at once/,
  );
});

test('a rate far beyond the server is given up on', async () => {
  // Its answers to all of these would take over six minutes.
  const load = { count: 1e5, connections: 2, interval: 1, patience: 1 };
  const { isBehind, starts } = await (await twoSides()).withServer(asking('/sleep'), (server) => server.load(load));
  expect([isBehind, starts.length < 1e4]).toEqual([true, true]);
});

test('a server that is never ready is said to be', async () => {
  const { withServer } = await twoSides();
  const waiting = withServer({ ...asking('/'), ready: '/missing' }, () => {}, { entry: { timeout: '1s' } });
  await expect(waiting).rejects.toThrow('not ready within 1 s: GET /missing still gave status 404');
});
