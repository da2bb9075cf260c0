import { describe, expect, it } from 'vitest';
import { refusal, setScene, statusOf } from './scene.js';

const as = 'maintainer';
const numbers = (threads) => threads.map(({ number }) => number);

describe('issues', () => {
  it('are created, read, updated and listed along with pull requests', async () => {
    const { playground, repo, api, octokit, openPull } = await setScene();
    await openPull();
    const created = await api('POST /issues', { title: 'Benchmarks for #1', body: 'Soon', labels: ['perf'] });

    expect(created).toMatchObject({ number: 2, user: { login: 'perfbot[bot]', type: 'Bot' } });
    expect(await api('GET /issues/2')).toEqual(created);
    expect(await api('GET /issues')).toMatchObject([{ number: 2 }, { number: 1, pull_request: { merged_at: null } }]);
    expect(numbers(await api('GET /issues', { creator: 'perfbot[bot]' }))).toEqual([2]);
    expect(numbers(await api('GET /issues', { labels: 'perf' }))).toEqual([2]);

    await api('PATCH /issues/2', { body: 'Done', state: 'closed' });
    expect(repo.threads()[1]).toMatchObject({ author: 'perfbot[bot]', body: 'Done', state: 'closed' });
    expect(numbers(await api('GET /issues'))).toEqual([1]);
    expect(numbers(await api('GET /issues', { state: 'all', direction: 'asc' }))).toEqual([1, 2]);
    expect((await api('PATCH /issues/2', { state: 'open' })).state).toBe('open');

    await playground.createRepository('acme/quiet', { hasIssues: false });
    expect(await statusOf(octokit.request('POST /repos/acme/quiet/issues', { title: 'Hi' }))).toBe(410);
  });
});

describe('comments', () => {
  it('are created, listed, edited with their history, and deleted', async () => {
    const { api, openPull } = await setScene();
    const pull = await openPull();
    await pull.comment({ as: 'stranger', body: 'First' });
    await pull.reviewComment({ as, body: 'On a line' });
    const { id } = await api('POST /issues/1/comments', { body: 'Queued' });
    await api(`PATCH /issues/comments/${id}`, { body: 'Running' });
    await pull.editComment({ as, id, body: 'Tampered with' });

    expect(pull.comments()[2]).toMatchObject({
      id,
      author: 'perfbot[bot]',
      history: ['Queued', 'Running', 'Tampered with'],
    });
    expect(await api(`GET /issues/comments/${id}`)).toMatchObject({
      body: 'Tampered with',
      html_url: pull.comments()[2].url,
    });
    expect(await api('GET /issues/1/comments')).toMatchObject([{ body: 'First', author_association: 'NONE' }, { id }]);
    expect(await api('GET /issues/1/comments', { per_page: 1, page: 2 })).toMatchObject([{ id }]);
    expect(await api('GET /issues/1/comments', { since: '2999-01-01T00:00:00Z' })).toEqual([]);

    await api(`DELETE /issues/comments/${id}`);
    expect(await statusOf(api(`PATCH /issues/comments/${id}`, { body: 'Gone' }))).toBe(404);
  });

  it('hold from 1 to 65,536 characters', async () => {
    const { repo, api } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Slow' });
    const { id } = await api('POST /issues/1/comments', { body: '🚀'.repeat(65_536) });
    const body = 'x'.repeat(65_537);

    const { status, message } = await refusal(api('POST /issues/1/comments', { body }));
    expect([status, message]).toEqual([422, expect.stringContaining('maximum is 65536 characters')]);
    expect(await statusOf(api(`PATCH /issues/comments/${id}`, { body }))).toBe(422);
    expect(await statusOf(api('POST /issues', { title: 'Long', body }))).toBe(422);
    expect(await statusOf(api('POST /issues/1/comments', { body: ' ' }))).toBe(422);
    expect(issue.comments().map(({ history }) => history.length)).toEqual([1]);
  });

  it('in a locked thread need write access', async () => {
    const { repo, api } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Heated' });
    await issue.lock({ as });

    expect(await statusOf(api('POST /issues/1/comments', { body: 'Hi' }))).toBe(403);
    await expect(issue.comment({ as: 'stranger', body: 'Hi' })).rejects.toThrow('locked');
    await issue.comment({ as, body: 'Hi' });
    expect(issue.comments()).toHaveLength(1);
    expect(await api('GET /issues/1/events')).toMatchObject([{ event: 'locked' }]);
  });
});

describe('reactions', () => {
  it('go on the opening text, comments and review comments, once each', async () => {
    const { api, octokit, openPull } = await setScene();
    const pull = await openPull();
    const comment = await pull.comment({ as, body: 'Hi' });
    const onLine = await pull.reviewComment({ as, body: 'Here' });

    const targets = [
      ['issues/1'],
      [`issues/comments/${comment.id}`, comment.id],
      [`pulls/comments/${onLine.id}`, onLine.id],
    ];
    for (const [path, id] of targets) {
      const react = () => octokit.request(`POST /repos/acme/widgets/${path}/reactions`, { content: 'eyes' });
      expect([(await react()).status, (await react()).status]).toEqual([201, 200]);
      expect(pull.reactions(id)).toEqual([{ user: 'perfbot[bot]', content: 'eyes' }]);
      expect(await api(`GET /${path}/reactions`)).toMatchObject([{ content: 'eyes' }]);
      expect((await api(`GET /${path}`)).reactions).toMatchObject({ eyes: 1, total_count: 1 });
    }
    expect(await statusOf(api(`POST /issues/comments/${onLine.id}/reactions`, { content: 'eyes' }))).toBe(404);
  });
});

describe('a malformed request', () => {
  it('gets 400 for broken JSON or an unknown API version', async () => {
    const { playground, api, violations } = await setScene();
    const response = await fetch(`${playground.apiUrl}/repos/acme/widgets/issues`, { method: 'POST', body: '{' });
    expect([response.status, (await response.json()).message]).toEqual([400, 'Problems parsing JSON']);
    expect(await statusOf(api('GET', { headers: { 'x-github-api-version': '1999-01-01' } }))).toBe(400);
    expect((await api('GET', { headers: { 'x-github-api-version': '2022-11-28' } })).full_name).toBe('acme/widgets');
    violations.length = 0;
  });
});

describe('failNext', () => {
  it('fails a matching request before or after it takes effect', async () => {
    const { playground, repo, api } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Slow' });
    const post = (body) => api('POST /issues/1/comments', { body });
    playground.failNext({ method: 'POST', path: /comments$/, status: 429, headers: { 'retry-after': '3' }, times: 2 });
    playground.failNext({ method: 'POST', path: '/repos/acme/widgets/issues/1/comments', status: 502, when: 'after' });

    expect(await api('GET /issues/1/comments')).toEqual([]);
    expect((await refusal(post('a'))).response).toMatchObject({ status: 429, headers: { 'retry-after': '3' } });
    expect([await statusOf(post('b')), await statusOf(post('c'))]).toEqual([429, 502]);
    await post('d');
    expect(issue.comments().map(({ body }) => body)).toEqual(['c', 'd']);
  });
});

describe('waitFor', () => {
  it('resolves with what it waited for, or says what never came', async () => {
    const { playground, repo, api } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Slow' });
    const reply = playground.waitFor(() => issue.comments()[0]);
    await api('POST /issues/1/comments', { body: 'Here' });

    expect((await reply).body).toBe('Here');
    await expect(playground.waitFor(() => issue.comments()[1], { timeoutMs: 20 })).rejects.toThrow(
      'issue.comments()[1]',
    );
  });
});
