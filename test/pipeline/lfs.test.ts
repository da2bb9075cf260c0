import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { findProgram, hasEngine } from '../support/services.js';
import { serve } from './registry.js';
import { git, pipelineIn, repository, runOnce, scratch, writeFiles } from './scene.js';

const say = (path = 'words.txt') => `console.log('reads', require('fs').readFileSync('${path}', 'utf8'));`;
const read = ({ log }) =>
  [...log.matchAll(/\[(\w+)\] reads (.*)/g)].map(([, side, words]) => `${side} ${words}`).sort();
const objectIn = (dir, content) => {
  const oid = createHash('sha256').update(content).digest('hex');
  return join(dir, '.git/lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
};

/** One commit for each content of words.txt. */
function withLfs(contents, files = {}) {
  const { dir } = repository({ '.gitattributes': '*.txt filter=lfs -text\n', ...files });
  git(dir, 'lfs', 'install', '--local', '--skip-repo');
  const commits = contents.map((content) => {
    writeFiles(dir, { 'words.txt': content });
    git(dir, 'add', 'words.txt');
    git(dir, 'commit', '-qm', 'Change');
    expect(git(dir, 'show', 'HEAD:words.txt')).toContain('oid sha256');
    return git(dir, 'rev-parse', 'HEAD');
  });
  return { dir, commits };
}

/** Serves a repository and its LFS objects to the token `secret`. `offer` can alter what the batch API says of one. */
async function forge(dir, offer = (action) => ({ actions: { download: action } })) {
  const url = await serve(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('x-access-token:secret')}`)
      return response.writeHead(401).end();
    const oid = /^\/objects\/(\w+)/.exec(request.url)?.[1];
    if (oid) return response.end(readFileSync(join(dir, '.git/lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid)));
    if (request.url === '/app.git/info/lfs/objects/batch') {
      const { objects } = JSON.parse(await text(request));
      const offers = objects.map((one) => ({ ...one, ...offer({ href: `${url}/objects/${one.oid}` }, response) }));
      return response.writableEnded || response.end(JSON.stringify({ objects: offers }));
    }
    const isListing = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`);
    const env = { ...process.env, GIT_PROTOCOL: 'version=2' };
    const backend = spawn('git', ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), dir], {
      env,
    });
    request.pipe(backend.stdin);
    backend.stdout.pipe(response);
  });
  return { id: 'app', url: `${url}/app.git`, token: async () => 'secret' };
}

/** Another server of the test's, which notes what it is asked. */
async function bystander(answer = '') {
  const asked = [];
  const url = await serve(({ headers }, response) => {
    asked.push(headers);
    response.end(answer);
  });
  return { url, asked };
}

describe.skipIf(!findProgram('git-lfs'))('files in Git LFS', () => {
  test.each(['process', ...(hasEngine ? ['docker'] : [])])('are read in %s as each side has them', async (sandbox) => {
    const outcome = await (await pipelineIn(sandbox)).run(withLfs(['old', 'new']), say());
    expect(read(outcome)).toEqual(['PR new', 'main old']);
  });

  test("are there in a submodule, and in a suite's source", async () => {
    const inner = withLfs(['inner']).dir;
    const { dir } = repository({ README: '' });
    git(dir, 'submodule', 'add', inner, 'vendor');
    git(dir, 'commit', '-m', 'Add a submodule');
    rmSync(join(dir, 'vendor'), { recursive: true });
    const source = { repository: `../${withLfs(['beside']).dir.split('/').at(-1)}`, path: 'other' };
    const benchmarks = ['vendor', 'other'].map((name) => ({ name, size: `${name}/words.txt` }));
    const config = JSON.stringify({ suites: { s: { source, benchmarks } } });
    const request = { snippet: null, config, suite: { name: 's', params: {}, sourceCommit: null } };
    const { rows } = await runOnce({ dir, commits: [git(dir, 'rev-parse', 'HEAD')] }, '', { request });
    expect([rows.vendor.head, rows.other.head]).toEqual(['inner'.length, 'beside'.length]);
  });

  describe('that a local clone lacks', () => {
    function lacking(files = {}) {
      const sides = withLfs(['old', 'new'], files);
      const remote = scratch();
      cpSync(sides.dir, remote, { recursive: true });
      rmSync(objectIn(sides.dir, 'old'));
      git(sides.dir, 'remote', 'add', 'origin', remote);
      return { ...sides, remote };
    }

    test("come from its remote, and not from the commit's .lfsconfig", async () => {
      const other = await bystander();
      const sides = lacking({ '.lfsconfig': `[lfs]\nurl = ${other.url}\nfetchexclude = *` });
      expect(read(await runOnce(sides, say()))).toEqual(['PR new', 'main old']);
      expect([other.asked, existsSync(objectIn(sides.dir, 'old'))]).toEqual([[], false]);
    });

    test('fail the job where the remote lacks them too', async () => {
      const sides = lacking();
      rmSync(objectIn(sides.remote, 'old'));
      expect((await runOnce(sides, say())).failures).toMatchObject([
        { step: 'fetch', message: expect.stringContaining('words.txt is not in the repository') },
      ]);
    });

    test('fail the job where there is no git-lfs', async () => {
      const bin = scratch();
      const folder = execFileSync('sh', ['-c', 'dirname "$(command -v git)"'], { encoding: 'utf8' }).trim();
      for (const name of readdirSync(folder)) if (name !== 'git-lfs') symlinkSync(join(folder, name), join(bin, name));
      const { run } = await pipelineIn('process', { hostEnv: { ...process.env, PATH: bin } });
      expect((await run(lacking(), say())).failures).toMatchObject([
        { message: expect.stringContaining('git-lfs is not installed') },
      ]);
    });
  });

  describe('on a server', () => {
    test('are fetched with the token, whatever .lfsconfig says', async () => {
      const other = await bystander();
      const sides = withLfs(['old', 'new'], { '.lfsconfig': `[lfs]\nurl = ${other.url}` });
      expect(read(await runOnce(sides, say(), { source: await forge(sides.dir) }))).toEqual(['PR new', 'main old']);
      expect(other.asked).toEqual([]);
    });

    test('come from a private address only where the operator has named it, and it never sees the token', async () => {
      const [sides, other] = [withLfs(['words']), await bystander('words')];
      const source = await forge(sides.dir, () => ({
        actions: { download: { href: other.url, header: { ticket: 'one' } } },
      }));
      const { failures } = await runOnce(sides, say(), { source });
      expect([failures, other.asked]).toMatchObject([
        [{ message: expect.stringContaining('is a private address') }],
        [],
      ]);

      const { run } = await pipelineIn('process', { dataHosts: [new URL(other.url).host] });
      expect(read(await run(sides, say(), { source }))).toEqual(['PR words']);
      expect(other.asked.map(({ ticket, authorization }) => [ticket, authorization])).toEqual([['one', undefined]]);
    });

    test.each([
      ['Object does not exist', () => ({ error: { code: 404, message: 'Object does not exist' } })],
      ['403, "Over its quota"', (_, response) => void response.writeHead(403).end('{"message":"Over its quota"}')],
      ['file: in place of HTTP', () => ({ actions: { download: { href: 'file:///words.txt' } } })],
    ])('fail the job with the reason: %s', async (reason, offer) => {
      const sides = withLfs(['words']);
      const { failures } = await runOnce(sides, say(), { source: await forge(sides.dir, offer) });
      expect(failures).toMatchObject([
        { step: 'fetch', message: expect.stringMatching(`words.txt can't be fetched.*${reason}`) },
      ]);
    });

    test('fail the job when their content is wrong', async () => {
      const sides = withLfs(['words']);
      rmSync(objectIn(sides.dir, 'words'));
      writeFiles('/', { [objectIn(sides.dir, 'words')]: 'wrong' });
      const { failures } = await runOnce(sides, say(), { source: await forge(sides.dir) });
      expect(failures).toMatchObject([{ message: expect.stringContaining('other content') }]);
    });

    test("that the base can't fetch never leave it with its own benchmark files", async () => {
      const sides = withLfs(['old', 'newer']);
      let asked = 0;
      const source = await forge(sides.dir, (download) => (asked++ === 0 ? {} : { actions: { download } }));
      const config = 'suites: { s: { files: words.txt, benchmarks: { name: words, size: words.txt } } }';
      const request = { snippet: null, config, suite: { name: 's', params: {}, sourceCommit: null } };
      const { run } = await pipelineIn('process');
      const first = await run(sides, '', { source, request });
      expect([first.rows, first.failures.map(({ step }) => step)]).toEqual([{}, ['fetch']]);
      expect((await run(sides, '', { source, request })).rows.words).toMatchObject({ base: 5, head: 5 });
    });

    test('are fetched again when the connection breaks once', async () => {
      const sides = withLfs(['words']);
      let asked = 0;
      const source = await forge(sides.dir, (download, response) => {
        if (asked++ === 0) response.destroy();
        return { actions: { download } };
      });
      expect([read(await runOnce(sides, say(), { source })), asked]).toEqual([['PR words'], 2]);
    });
  });
});
