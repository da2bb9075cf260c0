import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { isWine } from '../../../test/support/system.js';
import { fetchByProxy, requestByProxy } from './proxy.js';

/** Answers by itself, and forwards nothing. */
async function listen(host = '127.0.0.1') {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push([request.method, request.url, await text(request), request.headers['proxy-authorization']]);
    response.setHeader('connection', 'close').end('hello');
  });
  server.on('connect', (request, socket) => {
    seen.push([request.method, request.url]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return { seen, port: server.address().port, address: `127.0.0.1:${server.address().port}` };
}

beforeEach(() => {
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy'])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, undefined);
});
afterEach(() => vi.unstubAllEnvs());

test.skipIf(isWine).each([
  ['HTTP_PROXY', 'http://', undefined],
  ['http_proxy', '', undefined],
  ['HTTP_PROXY', 'http://me:p%40ss@', `Basic ${btoa('me:p@ss')}`],
])('%s=%sHOST takes plain requests and uploads', async (name, prefix, credentials) => {
  const proxy = await listen();
  vi.stubEnv(name, prefix + proxy.address);
  expect(await (await fetchByProxy('http://github.invalid/app')).text()).toBe('hello');
  const upload = await requestByProxy('http://bot.invalid/zip', { method: 'PUT', body: Readable.from(['a', 'b']) });
  expect(await upload.body.text()).toBe('hello');
  expect(proxy.seen).toEqual([
    ['GET', 'http://github.invalid/app', '', credentials],
    ['PUT', 'http://bot.invalid/zip', 'ab', credentials],
  ]);
});

test.skipIf(isWine)('HTTPS_PROXY is asked for a tunnel, and its refusal is told', async () => {
  const proxy = await listen();
  vi.stubEnv('HTTPS_PROXY', proxy.address);
  await expect(fetchByProxy('https://github.invalid/app')).rejects.toThrow(/403/);
  expect(proxy.seen).toEqual([['CONNECT', 'github.invalid:443']]);
});

test.skipIf(isWine)('loopback is reached directly, and so is a host in NO_PROXY', async () => {
  const [proxy, target] = [await listen(), await listen()];
  vi.stubEnv('HTTP_PROXY', proxy.address);
  await fetchByProxy(`http://${target.address}/loopback`);
  // The same listener, by an address that isn't taken for loopback.
  const mapped = `http://[::ffff:7f00:1]:${target.port}`;
  await fetchByProxy(`${mapped}/proxied`);
  vi.stubEnv('NO_PROXY', '*');
  await fetchByProxy(`${mapped}/excepted`).catch(() => {});
  expect(proxy.seen.map(([, url]) => url)).toEqual([`${mapped}/proxied`]);
  expect(target.seen[0][1]).toBe('/loopback');
});

test('a proxy of another kind is refused by name, without its password', async () => {
  vi.stubEnv('HTTPS_PROXY', 'socks4://me:secret@127.0.0.1:1');
  await expect(fetchByProxy('https://github.invalid')).rejects.toThrow(
    /^HTTPS_PROXY must be an http or https (?!.*secret)/i,
  );
});
