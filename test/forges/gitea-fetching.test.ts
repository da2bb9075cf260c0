import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { localCloud, manualMachine, settingsOf, workerEnv } from '../machines/scene.js';
import { hasGitea, PASSWORD, startGitea } from '../support/gitea.js';
import { manualWorker } from '../support/manual-worker.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';
import { ask, PATIENCE, repliesIn, serve } from './gitea-scene.js';

describe.skipIf(!hasGitea)('fetching from Gitea', () => {
  let site: Awaited<ReturnType<typeof startGitea>>;
  beforeAll(async () => {
    site = await startGitea();
  });
  afterAll(() => site?.close());

  test("a worker fetches through the server: its job's repository, with its LFS files, and the suite's source", async () => {
    await site.addOrganization('relay');
    const content = 'Kept by Git LFS';
    const oid = createHash('sha256').update(content).digest('hex');
    const suite = {
      source: { repository: '../data', path: 'data' },
      benchmarks: ['big.bin', 'data/README.md'].map((size) => ({ name: size, size })),
    };
    const repository = await site.createRepository('relay/widgets', {
      files: {
        [CONFIG]: sizeSuites({ size: suite }),
        '.gitattributes': '*.bin filter=lfs -text\n',
        'big.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`,
      },
    });
    const headers = { authorization: `Basic ${btoa(`writer:${PASSWORD}`)}` };
    await fetch(`${repository.url}.git/info/lfs/objects/${oid}/${content.length}`, {
      method: 'PUT',
      headers,
      body: content,
    });
    await site.createRepository('relay/data', {
      files: { 'README.md': 'Widgets', [CONFIG]: 'source-for: ../widgets' },
    });
    await site.api('bot', 'POST /orgs/relay/repos', { name: 'secret', private: true });
    const { talk } = await serve(site, 'relay');
    const number = await repository.openIssue('writer', 'Measure');
    await ask(repository, 'writer', number, '');

    const worker = manualWorker(talk, 'curious');
    await worker.register();
    await worker.claim(1);
    const { token } = await worker.ask('/jobs/1/1/token');
    const statusOf = async (url) =>
      (await fetch(url, { headers: { authorization: `Basic ${btoa(`x:${token}`)}` } })).status;
    const refs = (name, service = 'upload') =>
      statusOf(`${talk.server.url}/api/worker/git/${name}.git/info/refs?service=git-${service}-pack`);
    const names = ['relay/widgets', 'relay/data', 'relay/secret', 'github:relay/widgets'];
    expect(await Promise.all(names.map((name) => refs(name)))).toEqual([200, 200, 404, 404]);
    expect([await refs('relay/widgets', 'receive'), await statusOf(`${site.url}/api/v1/user`)]).toEqual([400, 401]);
    await worker.status('/leave');
    expect(await refs('relay/widgets')).toBe(401);

    await talk.startWorker();
    const result = await vi.waitUntil(async () => (await repliesIn(repository, number))[1], PATIENCE);
    expect(result).toMatch(/`big.bin`.* 15 B/);
    expect(result).toMatch(/`data\/README.md`.* 7 B/);
  });

  test("a machine on demand fetches through the server too, and only its own job's repository", async () => {
    await site.addOrganization('rented');
    const config = sizeSuites({ size: { benchmarks: [{ name: 'notes', size: 'notes' }] } });
    const repository = await site.createRepository('rented/widgets', { files: { [CONFIG]: config, notes: 'Widgets' } });
    await site.api('bot', 'POST /orgs/rented/repos', { name: 'secret', private: true });
    const [idle, real] = [localCloud(), localCloud({})];
    const machines = settingsOf({ targets: [idle.target('genoa'), real.target('genoa', workerEnv('genoa'))] });
    const { talk, start } = await serve(site, 'rented');
    await talk.stopServer();
    await start({ machines, providerEnv: { PATH: process.env.PATH } });
    const number = await repository.openIssue('writer', 'Measure');
    await ask(repository, 'writer', number, '-genoa');

    const machine = await manualMachine(talk, await idle.next()).begin(undefined, false);
    const { token } = await (await machine.call(`/jobs/${machine.jobId}/1/token`)).json();
    async function refs(name, secret = token) {
      const url = `${talk.server.url}/api/worker/git/rented/${name}.git/info/refs?service=git-upload-pack`;
      return (await fetch(url, { headers: { authorization: `Basic ${btoa(`x:${secret}`)}` } })).status;
    }
    expect([await refs('widgets'), await refs('secret'), await refs('widgets', machine.credential)]).toEqual([
      200, 404, 401,
    ]);
    idle.before('create', 'exit 10');
    await machine.call('/leave');
    expect(await refs('widgets')).toBe(401);

    expect(await vi.waitUntil(async () => (await repliesIn(repository, number))[1], PATIENCE)).toMatch(/`notes`.* 7 B/);
    await real.expectEmpty();
  });
});
