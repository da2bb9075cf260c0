import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startPlayground } from '@perfbot/playground';
import { describe, expect, it } from 'vitest';
import { git, setScene } from './scene.js';

const as = 'maintainer';

async function fingerprint(folder: string) {
  const names = (await readdir(folder, { recursive: true })).sort();
  return Promise.all(names.map(async (name) => [name, (await stat(join(folder, name))).mtimeMs]));
}

describe('git over HTTP', () => {
  it.each([0, 2])('clones, and fetches one commit by its id, with protocol %i', async (version) => {
    const large = randomBytes(3_000_000);
    const { dir, repo } = await setScene({ files: { large, 'run.sh': '#!/bin/sh\n' } });
    const middle = await repo.commit({ as, files: { a: '1' } });
    await repo.commit({ as, files: { a: '2' } });
    const protocol = ['-c', `protocol.version=${version}`];

    await git(dir, ...protocol, 'clone', repo.cloneUrl, 'clone');
    expect((await readFile(join(dir, 'clone/large'))).equals(large)).toBe(true);
    expect(await git(join(dir, 'clone'), 'ls-tree', 'HEAD', 'run.sh')).toMatch(/^100755/);

    await git(dir, 'init');
    await git(dir, ...protocol, 'fetch', '--depth=1', repo.url, middle);
    expect(await git(dir, 'rev-list', 'FETCH_HEAD')).toBe(middle);
  });

  it('speaks protocol 2 when asked, and takes no pushes', async () => {
    const { dir, repo } = await setScene();
    const headers = { 'git-protocol': 'version=2' };
    const response = await fetch(`${repo.cloneUrl}/info/refs?service=git-upload-pack`, { headers });
    expect(await response.text()).toContain('version 2');

    await git(dir, 'clone', repo.cloneUrl, 'clone');
    await expect(git(join(dir, 'clone'), 'push', 'origin', 'HEAD:new')).rejects.toThrow('fetches only');
  });

  it("keeps a pull request's commits after a forced push and the deletion of the fork", async () => {
    const { dir, repo, openForkPull } = await setScene();
    const { fork, pull } = await openForkPull();
    const replaced = pull.headSha;
    await fork.commit({ as: 'contributor', branch: 'patch', from: 'main', force: true, files: { b: '' } });
    expect(await git(dir, 'ls-remote', fork.cloneUrl, 'patch')).toContain(pull.headSha);
    await fork.delete();

    await git(dir, 'init');
    await expect(git(dir, 'ls-remote', fork.cloneUrl)).rejects.toThrow();
    for (const [wanted, sha] of [
      ['refs/pull/1/head', pull.headSha],
      [replaced, replaced],
    ]) {
      await git(dir, 'fetch', '--depth=1', repo.cloneUrl, wanted);
      expect(await git(dir, 'rev-parse', 'FETCH_HEAD')).toBe(sha);
    }
  });

  it('serves a private repository only to a token that may read it', async () => {
    const { dir, playground, repo, mintToken } = await setScene({ private: true });
    await playground.createRepository('acme/other');
    const list = (token) => git(dir, 'ls-remote', repo.cloneUrl.replace('//', `//x-access-token:${token}@`));
    const { token } = await mintToken({ repositories: ['widgets'], permissions: { contents: 'read' } });

    expect(await list(token)).toContain('refs/heads/main');
    await expect(git(dir, 'ls-remote', repo.cloneUrl)).rejects.toThrow('could not read Username');
    await expect(list((await mintToken({ repositories: ['other'] })).token)).rejects.toThrow('not found');
    await expect(list((await mintToken({ permissions: { issues: 'read' } })).token)).rejects.toThrow('403');
    playground.expireTokens();
    await expect(list(token)).rejects.toThrow('Authentication failed');
  });

  it('serves submodules', async () => {
    const { dir, playground, repo } = await setScene();
    const library = await playground.createRepository('acme/library', { files: { 'lib.js': 'old' } });
    const commit = await library.resolve('main');
    await repo.commit({ as, submodules: { 'vendor/a': { url: library.cloneUrl, commit } } });
    await repo.commit({ as, submodules: { 'vendor/b': { url: '../library.git', commit } } });

    await git(dir, 'clone', '--recurse-submodules', repo.cloneUrl, 'clone');
    for (const name of ['a', 'b'])
      expect(await readFile(join(dir, 'clone/vendor', name, 'lib.js'), 'utf8')).toBe('old');
  });
});

describe('importing a folder', () => {
  async function localRepository(dir: string) {
    const folder = join(dir, 'local');
    await git(dir, 'init', '--initial-branch=master', folder);
    await git(folder, 'commit', '--allow-empty', '-m', 'First');
    await git(folder, 'commit', '--allow-empty', '-m', 'Second');
    await git(folder, 'tag', 'v1');
    await git(folder, 'checkout', '-b', 'topic/faster');
    await git(folder, 'commit', '--allow-empty', '-m', 'Go faster');
    await writeFile(join(folder, 'unsaved'), '');
    return folder;
  }

  it('copies its branches and tags, and leaves it untouched', async () => {
    const { dir, playground } = await setScene();
    const folder = await localRepository(dir);
    const before = await fingerprint(folder);
    const repo = await playground.createRepository('maintainer/local', { importFrom: folder });

    expect([repo.defaultBranch, await repo.branches()]).toEqual(['master', ['master', 'topic/faster']]);
    expect(await repo.resolve('v1')).toBe(await git(folder, 'rev-parse', 'master'));
    const pull = await repo.openPull({ as, head: 'topic/faster' });
    expect(pull.title).toBe('Go faster');
    await pull.merge({ as });
    expect(await fingerprint(folder)).toEqual(before);
  });

  it('takes a shallow clone', async () => {
    const { dir, playground } = await setScene();
    await git(dir, 'clone', '--depth=1', `file://${await localRepository(dir)}`, 'shallow');
    const repo = await playground.createRepository('maintainer/local', { importFrom: join(dir, 'shallow') });
    const fork = await repo.fork({ as: 'contributor' });

    await git(dir, 'clone', fork.cloneUrl, 'clone');
    expect(await git(join(dir, 'clone'), 'log', '--format=%s')).toBe('Go faster');
  });

  it('says why a folder is of no use', async () => {
    const { dir, playground } = await setScene();
    const folder = join(dir, 'empty');
    const create = () => playground.createRepository('maintainer/local', { importFrom: folder });
    await mkdir(folder);
    await expect(create()).rejects.toThrow(`Can't read ${folder} as a git repository`);
    await git(folder, 'init');
    await expect(create()).rejects.toThrow('has no branch with a commit');
  });
});

describe('the data folder', () => {
  it('is left as it was found, also when the port is taken', async () => {
    const { dir, playground } = await setScene();
    const dataDir = join(dir, 'second');
    await mkdir(dataDir);
    await writeFile(join(dataDir, 'keep'), '');
    await expect(startPlayground({ dataDir, port: Number(new URL(playground.url).port) })).rejects.toThrow(
      'EADDRINUSE',
    );

    const second = await startPlayground({ dataDir });
    second.addUser(as);
    await second.createRepository('maintainer/own');
    await second.close();
    expect(await readdir(dataDir)).toEqual(['keep']);
  });
});
