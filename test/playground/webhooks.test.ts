import { describe, expect, it } from 'vitest';
import { setScene } from './scene.js';

const as = 'maintainer';
const names = (hooks) => hooks.map(({ name }) => name);

describe('webhooks', () => {
  it('tell what people do in an issue, signed and with the real headers', async () => {
    const { playground, repo, hooks } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Slow' });
    const { id } = await issue.comment({ as: 'stranger', body: 'Größe 🚀' });
    await issue.editComment({ as, id, body: 'Size' });
    await issue.deleteComment({ as, id });
    await issue.edit({ as, body: 'Very' });
    await issue.lock({ as });
    await issue.close({ as });

    expect(names(hooks)).toEqual([
      'issues.opened',
      ...['created', 'edited', 'deleted'].map((action) => `issue_comment.${action}`),
      ...['edited', 'locked', 'closed'].map((action) => `issues.${action}`),
    ]);
    expect(hooks[1].headers).toMatchObject({
      'content-type': 'application/json',
      'x-github-delivery': playground.deliveries()[1].guid,
      'x-github-hook-installation-target-type': 'integration',
    });
    expect(hooks[2].payload).toMatchObject({
      changes: { body: { from: 'Größe 🚀' } },
      comment: { id, body: 'Size', user: { login: 'stranger' } },
      sender: { login: as },
      installation: { id: repo.installationId },
      organization: { login: 'acme' },
    });
  });

  it('tell what people do in a pull request', async () => {
    const { hooks, openForkPull } = await setScene();
    const { fork, pull } = await openForkPull();
    await pull.comment({ as, body: 'Hi' });
    const review = await pull.review({ as, body: 'Please measure', state: 'changes_requested' });
    const onLine = await pull.reviewComment({ as, body: 'Here' });
    await pull.editComment({ as, id: review.id, body: 'Please do' });
    await pull.editComment({ as, id: onLine.id, body: 'There' });
    await pull.deleteComment({ as, id: onLine.id });
    await pull.edit({ as, title: 'Better' });
    await pull.lock({ as });
    await fork.delete();
    await pull.review({ as, body: 'Too late' });
    await pull.reviewComment({ as, body: 'Too late' });

    expect(names(hooks).slice(0, 11).sort()).toEqual([
      'issue_comment.created',
      ...['closed', 'edited', 'locked', 'opened'].map((action) => `pull_request.${action}`),
      ...['edited', 'submitted', 'submitted'].map((action) => `pull_request_review.${action}`),
      ...['created', 'deleted', 'edited'].map((action) => `pull_request_review_comment.${action}`),
    ]);
    expect(hooks[1].payload.issue.pull_request.html_url).toBe(pull.url);
    expect(JSON.stringify(hooks[1].payload)).not.toContain(pull.headSha);
    expect(hooks[2].payload.review).toMatchObject({ body: 'Please measure', commit_id: pull.headSha });
  });

  it('tell of pushes that create, advance, force and delete a branch', async () => {
    const { repo, hooks } = await setScene();
    const zero = '0'.repeat(40);
    const first = await repo.commit({ as, branch: 'topic', files: { a: '' } });
    const second = await repo.commit({ as, branch: 'topic', files: { a: 'more', 'README.md': null } });
    await repo.push({ as, branch: 'topic', to: first, force: true });
    await repo.deleteBranch({ as, branch: 'topic' });

    expect(hooks.map(({ payload }) => payload)).toMatchObject([
      { ref: 'refs/heads/topic', before: zero, after: first, created: true, commits: [{ id: first, added: ['a'] }] },
      { before: first, after: second, forced: false, commits: [{ modified: ['a'], removed: ['README.md'] }] },
      { before: second, after: first, forced: true, commits: [], head_commit: { id: first } },
      { after: zero, deleted: true, head_commit: null },
    ]);
  });

  it("tell of bots' comments and issues, the App's own included", async () => {
    const { playground, repo, api, hooks } = await setScene();
    playground.addUser('other[bot]', { type: 'Bot' });
    await api('POST /issues', { title: 'Tracking' });
    await api('POST /issues/1/comments', { body: 'Queued' });
    await playground.waitFor(() => hooks.length === 2);
    await repo.threads()[0].comment({ as: 'other[bot]', body: 'Beep' });

    expect(hooks.map(({ payload }) => `${payload.sender.login} ${payload.sender.type}`)).toEqual([
      'perfbot[bot] Bot',
      'perfbot[bot] Bot',
      'other[bot] Bot',
    ]);
  });

  it('are not sent for a repository without the App', async () => {
    const { playground, repo } = await setScene();
    repo.setInstalled(false);
    await repo.openIssue({ as, title: 'Unheard' });
    await repo.commit({ as });
    expect(playground.deliveries()).toEqual([]);
  });

  it('let their receiver act before it answers', async () => {
    const { playground, repo, receiver, openPull } = await setScene();
    const pull = await openPull();
    receiver.onHook = async ({ name }) => name === 'issue_comment.created' && repo.commit({ as, branch: 'faster' });
    await pull.comment({ as, body: 'Hi' });
    expect(playground.deliveries().at(-1)).toMatchObject({ event: 'issue_comment', statusCode: 200 });
  });

  it('can be held, and released in either order', async () => {
    const { playground, repo, hooks } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Slow' });
    for (const [order, expected] of [
      ['oldest-first', ['a', 'b']],
      ['newest-first', ['b', 'a']],
    ]) {
      hooks.length = 0;
      playground.holdDeliveries();
      await issue.comment({ as, body: 'a' });
      await issue.comment({ as, body: 'b' });
      expect(hooks).toEqual([]);
      await playground.releaseDeliveries({ order });
      expect(hooks.map(({ payload }) => payload.comment.body)).toEqual(expected);
    }
  });
});

describe('deliveries', () => {
  it('are tried once, listed newest first, and sent again on request with the same guid', async () => {
    const { playground, repo, app, hooks, receiver, server } = await setScene();
    const { request } = app.octokit;
    receiver.status = 503;
    const issue = await repo.openIssue({ as, title: 'Slow' });
    receiver.status = 200;

    const [failed] = (await request('GET /app/hook/deliveries')).data;
    expect(failed).toMatchObject({ event: 'issues', action: 'opened', status_code: 503, redelivery: false });
    expect(failed.id).toBe(BigInt(playground.deliveries()[0].id));
    expect((await request(`GET /app/hook/deliveries/${failed.id}`)).data.request.payload).toEqual(hooks[0].payload);
    expect((await request(`POST /app/hook/deliveries/${failed.id}/attempts`)).status).toBe(202);
    const again = await playground.waitFor(() => playground.deliveries()[1]);
    expect(again).toMatchObject({ guid: failed.guid, redelivery: true, statusCode: 200 });
    await playground.redeliver(failed.guid);
    expect(hooks.map(({ headers }) => headers['x-github-delivery'])).toEqual(Array(3).fill(failed.guid));

    server.removeAllListeners('request').on('request', ({ socket }) => socket.destroy());
    await issue.comment({ as, body: 'Unheard' });
    const codes = ({ data }) => data.map(({ status_code }) => status_code);
    const page = await request('GET /app/hook/deliveries', { per_page: 3 });
    expect(codes(page)).toEqual([0, 200, 200]);
    expect(codes(await request(`GET ${/<(.+)>/.exec(page.headers.link)[1]}`))).toEqual([503]);
    expect(codes(await request('GET /app/hook/deliveries', { status: 'failure' }))).toEqual([503]);
  });
});

it('tells the App of being installed, first on an account and then on more of its repositories', async () => {
  const { playground, hooks } = await setScene();
  for (const name of ['maintainer/one', 'maintainer/two']) {
    const count = hooks.length;
    (await playground.createRepository(name, { installed: false })).setInstalled(true);
    await playground.waitFor(() => hooks.length > count);
  }
  expect(hooks.map(({ name }) => name)).toEqual(['installation.created', 'installation_repositories.added']);
});
