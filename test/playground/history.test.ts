import { describe, expect, it } from 'vitest';
import { at, setScene, statusOf } from './scene.js';

const as = 'maintainer';
const shas = (commits) => commits.map(({ sha }) => sha);

describe('commits', () => {
  it('are found by branch, short id and ancestry, and by nothing else', async () => {
    const { repo, api } = await setScene();
    const first = await repo.resolve('main');
    const files = {
      'a b.txt': 'one\ntwo\n',
      'README.md': null,
      'src/sum.js': null,
      'sum.js': 'export const sum = 1;\n',
    };
    const second = await repo.commit({ as, branch: 'topic/x', files, message: 'Tidy\n\nA lot' });
    const get = (ref) => api('GET /commits/{ref}', { ref });

    expect(await get('topic/x')).toMatchObject({
      sha: second,
      commit: { message: 'Tidy\n\nA lot' },
      author: { login: as },
      parents: [{ sha: first }],
      stats: { additions: 2, deletions: 1 },
      files: [
        { filename: 'README.md', status: 'removed' },
        { filename: 'a b.txt', status: 'added', patch: '@@ -0,0 +1,2 @@\n+one\n+two' },
        { filename: 'sum.js', status: 'renamed', previous_filename: 'src/sum.js' },
      ],
    });
    expect((await api('GET /commits/topic/x')).sha).toBe(second);
    expect((await get(second.slice(0, 7))).sha).toBe(second);
    expect((await get(`${second.slice(0, 7)}~1`)).sha).toBe(first);
    for (const ref of ['missing', 'f'.repeat(40), 'main~9', '--all', ':/Tidy', 'main..topic/x', '^main']) {
      expect(await statusOf(get(ref))).toBe(422);
    }
  });

  it('are listed newest first, in pages that link to each other', async () => {
    const { repo, api, octokit } = await setScene();
    const history = [await repo.resolve('main')];
    for (const name of ['a', 'b', 'c', 'd']) history.unshift(await repo.commit({ as, files: { [name]: name } }));

    const seen = [];
    let next = '/repos/acme/widgets/commits?per_page=2';
    while (next) {
      const { data, headers } = await octokit.request(`GET ${next}`);
      seen.push(shas(data));
      next = /<([^>]+)>; rel="next"/.exec(headers.link)?.[1];
    }
    expect(seen).toEqual([history.slice(0, 2), history.slice(2, 4), history.slice(4)]);
    expect(shas(await api('GET /commits', { path: 'b' }))).toEqual([history[2]]);
    expect(shas(await api('GET /commits', { sha: history[2], author: as }))).toEqual(history.slice(2, 4));
  });

  it('that are pushed at once all land', async () => {
    const { repo, api } = await setScene({ files: {} });
    await Promise.all(['a', 'b', 'c'].map((name) => repo.commit({ as, files: { [name]: name } })));
    expect((await api('GET /contents')).map(({ name }) => name)).toEqual(['a', 'b', 'c']);
  });

  it('are compared from their merge base', async () => {
    const { repo, api, octokit } = await setScene();
    const root = await repo.resolve('main');
    const topic = [];
    for (const name of ['a', 'b', 'c']) topic.push(await repo.commit({ as, branch: 'topic', files: { [name]: name } }));
    const tip = await repo.commit({ as, files: { later: '' } });
    const compare = (basehead, paging = {}) => api('GET /compare/{basehead}', { basehead, ...paging });

    const whole = await compare('main...topic');
    expect(whole).toMatchObject({ status: 'diverged', ahead_by: 3, behind_by: 1, base_commit: { sha: tip } });
    expect(whole.merge_base_commit.sha).toBe(root);
    expect(shas(whole.commits)).toEqual(topic);
    expect(whole.commits.map(({ parents }) => parents[0].sha)).toEqual([root, topic[0], topic[1]]);
    expect(whole.files.map(({ filename }) => filename)).toEqual(['a', 'b', 'c']);

    const route = 'GET /repos/{owner}/{repo}/compare/{base}...{head}';
    const { data, headers } = await octokit.request(route, {
      ...at,
      base: 'main',
      head: 'topic',
      per_page: 2,
      page: 2,
    });
    expect([shas(data.commits), data.total_commits, data.files]).toEqual([[topic[2]], 3, undefined]);
    expect(headers.link).toContain('rel="prev"');
    expect((await compare('main...main')).status).toBe('identical');
    expect(await statusOf(compare('main...missing'))).toBe(404);

    const fork = await repo.fork({ as: 'contributor' });
    const forked = await fork.commit({ as: 'contributor', files: { mine: '' } });
    expect(await compare('main...contributor:main')).toMatchObject({ status: 'ahead', commits: [{ sha: forked }] });
  });
});

describe('contents', () => {
  it('are files, folders and submodules at a ref', async () => {
    const { repo, api } = await setScene();
    const link = { url: repo.cloneUrl.replace('widgets', 'library'), commit: 'a'.repeat(40) };
    const files = { '.github/perfbot.yml': 'größe: 1\n', big: 'x'.repeat(1_100_000) };
    await repo.commit({ as, branch: 'next', files, submodules: { 'vendor/library': link } });
    const get = (path, rest = {}) => api('GET /contents/{path}', { path, ref: 'next', ...rest });

    expect(Buffer.from((await get('.github/perfbot.yml')).content, 'base64').toString()).toBe('größe: 1\n');
    expect(await get('.github/perfbot.yml', { mediaType: { format: 'raw' } })).toBe('größe: 1\n');
    expect(await get('big')).toMatchObject({ encoding: 'none', content: '', size: 1_100_000 });
    expect(await get('src')).toMatchObject([{ type: 'file', name: 'sum.js', path: 'src/sum.js' }]);
    expect((await get('', { ref: 'main' })).map(({ type }) => type)).toEqual(['file', 'dir']);
    expect(await get('vendor/library')).toMatchObject({ sha: link.commit, submodule_git_url: link.url });
    expect(await statusOf(get('.github/perfbot.yml', { ref: 'main' }))).toBe(404);
    expect(await statusOf(get('../config'))).toBe(404);
    expect(await statusOf(get('README.md', { ref: 'missing' }))).toBe(404);
  });
});

describe('activity', () => {
  it('has the true time of each push, whatever the commit claims', async () => {
    const { repo, api, octokit } = await setScene();
    const started = Math.floor(Date.now() / 1000) * 1000;
    const first = await repo.commit({ as, branch: 'topic', files: { a: '' } });
    const date = new Date('2001-01-01T00:00:00Z');
    const forced = await repo.commit({ as, branch: 'topic', from: 'main', force: true, files: { b: '' }, date });
    await repo.deleteBranch({ as, branch: 'topic' });

    const activity = await api('GET /activity', { ref: 'refs/heads/topic' });
    expect(activity).toMatchObject([
      { activity_type: 'branch_deletion', before: forced, after: '0'.repeat(40) },
      { activity_type: 'force_push', before: first, after: forced, actor: { login: as } },
      { activity_type: 'branch_creation', after: first },
    ]);
    expect(Date.parse(activity[1].timestamp)).toBeGreaterThanOrEqual(started);
    expect((await api('GET /commits/{ref}', { ref: forced })).commit.committer.date).toBe('2001-01-01T00:00:00Z');

    const { headers } = await octokit.request('GET /repos/acme/widgets/activity', { ref: 'topic', per_page: 2 });
    expect((await octokit.request(`GET ${/<(.+)>/.exec(headers.link)[1]}`)).data).toEqual([activity[2]]);
  });
});
