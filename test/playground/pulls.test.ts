import { describe, expect, it } from 'vitest';
import { setScene, statusOf } from './scene.js';

const as = 'maintainer';
const numbers = (threads) => threads.map(({ number }) => number);

describe('a pull request', () => {
  it('has a head, a base of its own, commits and files', async () => {
    const { repo, api, openPull } = await setScene();
    const release = await repo.commit({ as, branch: 'release', files: { version: '1' } });
    await openPull();
    const pull = await openPull('backport', { base: 'release' });
    await repo.openIssue({ as, title: 'Slow' });

    expect(await api('GET /pulls/2')).toMatchObject({
      state: 'open',
      merged: false,
      html_url: pull.url,
      head: { ref: 'backport', sha: pull.headSha, repo: { id: repo.id } },
      base: { ref: 'release', sha: release },
      commits: 1,
      changed_files: 1,
    });
    expect(await api('GET /pulls/2/commits')).toMatchObject([{ sha: pull.headSha }]);
    expect(await api('GET /pulls/2/files')).toMatchObject([{ filename: 'src/sum.js', additions: 1, deletions: 1 }]);
    expect(numbers(await api('GET /pulls'))).toEqual([2, 1]);
    expect(numbers(await api('GET /pulls', { base: 'main' }))).toEqual([1]);
    expect(numbers(await api('GET /pulls', { head: 'acme:backport' }))).toEqual([2]);
    expect(numbers(await api('GET /commits/{commit_sha}/pulls', { commit_sha: pull.headSha }))).toEqual([2]);
    expect(await statusOf(api('GET /pulls/3'))).toBe(404);

    await pull.close({ as });
    expect(numbers(await api('GET /pulls', { state: 'closed' }))).toEqual([2]);
  });

  it('follows its branch while it is open, and records a forced push', async () => {
    const { api, hooks, openForkPull } = await setScene();
    const { fork, pull } = await openForkPull();
    const before = pull.headSha;
    const rewrite = { as: 'contributor', branch: 'patch', from: 'main', files: { other: '' } };
    await expect(fork.commit(rewrite)).rejects.toThrow('not a fast-forward');
    const after = await fork.commit({ ...rewrite, force: true });

    expect(hooks.map(({ name }) => name)).toEqual(['pull_request.opened', 'pull_request.synchronize']);
    expect(hooks[1].payload).toMatchObject({
      before,
      after,
      pull_request: { head: { sha: after, repo: { fork: true } } },
    });
    expect(await api('GET /issues/1/events')).toMatchObject([{ event: 'head_ref_force_pushed', commit_id: after }]);

    await fork.push({ as: 'contributor', branch: 'patch', to: before, force: true });
    await pull.close({ as });
    await fork.commit({ as: 'contributor', branch: 'patch', files: { late: '' } });
    expect(pull.headSha).toBe(before);
  });

  it('is closed by the deletion of its fork, and keeps its commits', async () => {
    const { api, hooks, openForkPull } = await setScene();
    const { fork, pull } = await openForkPull();
    await fork.delete();

    expect(await api('GET /pulls/1')).toMatchObject({ state: 'closed', head: { repo: null, sha: pull.headSha } });
    expect(hooks.at(-1)).toMatchObject({ name: 'pull_request.closed', payload: { pull_request: { merged: false } } });
    expect((await api('GET /commits/{ref}', { ref: pull.headSha })).sha).toBe(pull.headSha);
    await expect(fork.commit({ as: 'contributor' })).rejects.toThrow('has been deleted');
  });

  it.each([
    { method: 'merge', parents: 2, steps: 1 },
    { method: 'squash', parents: 1, steps: 1 },
    { method: 'rebase', parents: 1, steps: 2 },
  ])('is merged by $method', async ({ method, parents, steps }) => {
    const { repo, api, hooks, openPull } = await setScene();
    const pull = await openPull();
    await repo.commit({ as, branch: 'faster', files: { second: '' } });
    const before = await repo.commit({ as, files: { meanwhile: '' } });
    await pull.comment({ as, body: 'Ready' });
    await pull.review({ as, body: 'Good', state: 'approved' });
    const after = await pull.merge({ as, method });

    expect(await repo.resolve('main')).toBe(after);
    expect(await repo.resolve(`main~${steps}`)).toBe(before);
    expect((await api('GET /commits/main')).parents).toHaveLength(parents);
    const { files } = await api('GET /compare/{basehead}', { basehead: `${before}...${after}` });
    expect(files.map(({ filename }) => filename)).toEqual(['second', 'src/sum.js']);

    expect(await api('GET /pulls/1')).toMatchObject({ state: 'closed', merged: true, merge_commit_sha: after });
    const timeline = await api('GET /issues/1/timeline');
    const events = timeline.map(({ event }) => event);
    expect(events).toEqual(['committed', 'committed', 'commented', 'reviewed', 'merged', 'closed']);
    expect(timeline[4].commit_id).toBe(after);
    expect(await api('GET /issues/1/events')).toEqual(timeline.slice(4));
    expect(numbers(await api('GET /commits/{commit_sha}/pulls', { commit_sha: after }))).toEqual([1]);
    expect(await api('GET /commits/{commit_sha}/pulls', { commit_sha: before })).toEqual([]);
    expect((await api('GET /activity'))[0]).toMatchObject({ activity_type: 'pr_merge', before, after });
    expect(hooks.find(({ name }) => name === 'pull_request.closed').payload.pull_request.merged).toBe(true);
  });

  it('stays open when it conflicts with its base', async () => {
    const { repo, openPull } = await setScene();
    const pull = await openPull();
    const tip = await repo.commit({ as, files: { 'src/sum.js': 'other\n' } });
    for (const method of ['merge', 'squash', 'rebase'])
      await expect(pull.merge({ as, method })).rejects.toThrow('conflicts');
    expect([pull.state, await repo.resolve('main')]).toEqual(['open', tip]);
  });
});
