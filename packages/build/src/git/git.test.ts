import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { gitFor } from './git.js';
import { downloadObjects } from './lfs-client.js';

test('the token goes to the repository that is fetched, and to no other on its host', async () => {
  const trusted = new Set();
  const asked = new Set();
  const server = createServer(({ url, headers }, response) => {
    const [, name] = /^\/acme\/([^/]+)/.exec(url);
    asked.add(name);
    if (headers.authorization) trusted.add(`${name} ${url.includes('/lfs/') ? 'lfs' : 'git'}`);
    response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());

  const at = (name) => `http://127.0.0.1:${server.address().port}/acme/${name}`;
  const source = { id: 'acme/own', url: at('own.git'), token: async () => 'token' };
  const { signal } = new AbortController();
  const git = await gitFor(source, { PATH: process.env.PATH }, signal);
  const access = { source, tokenFor: source.url, store: tmpdir(), hosts: [], signal };
  for (const name of ['own.git', 'secret.git', 'own.git-tools.git']) {
    await expect(git(tmpdir(), 'ls-remote', at(name))).rejects.toThrow('failed');
    await expect(downloadObjects(access, at(name), [{ path: 'a', oid: '0', size: 1 }])).rejects.toThrow('404');
  }
  expect([asked.size, ...trusted]).toEqual([3, 'own.git git', 'own.git lfs']);
});
