// Where a real Gitea is not as its API's description has it. This one is under a sub-path, behind a proxy.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gitea } from '@perfbot/forge/gitea';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { wasHeadBefore } from '../../packages/bot/src/commands/head-proof.js';
import { scratch } from '../pipeline/scene.js';
import { commandEnvironment } from '../support/command.js';
import { nextSecond } from '../support/conversation.js';
import { hasGitea, startGitea } from '../support/gitea.js';
import { perfbot } from '../support/processes.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';

const PATIENCE = { timeout: 60_000, interval: 250 };
const { signal } = new AbortController();

describe.skipIf(!hasGitea)('on Gitea under a sub-path', () => {
  let [site, url, forge, widgets, repository, pull] = [];
  let meddle = (_path, _answer) => {};
  // As nginx does when its `proxy_pass` has a path, this decodes each `%2F` of the path.
  const proxy = createServer((asked, reply) => {
    const path = asked.url.replace(/^\/git([^?]*)/, (_, rest) => rest.replaceAll('%2F', '/'));
    const onward = request(site.url + path, { method: asked.method, headers: asked.headers }, (answer) => {
      meddle(path, answer);
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    });
    asked.pipe(onward);
  });

  beforeAll(async () => {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${proxy.address().port}/git`;
    site = await startGitea(`[server]\nROOT_URL = ${url}/\n[migrations]\nALLOW_LOCALNETWORKS = true\n`);
    await site.addOrganization('acme');
    widgets = await site.createRepository('acme/widgets');
    await widgets.commit('fix/it.patch', { 'a.txt': 'a' });
    pull = await widgets.openPull('writer', 'fix/it.patch', 'Change');
    forge = gitea.connect({ ...site.settings('acme'), url }, signal);
    repository = await forge.findRepository('acme', 'widgets');
  });
  afterAll(async () => {
    proxy.close().closeAllConnections();
    await site?.close();
  });

  /** Each call gives the events that no earlier one has. */
  function polling(of = repository) {
    const [poller, guids] = [forge.poller(of), new Set()];
    const events = [];
    const add = (one) => guids.add(one.guid) && events.push(...forge.decode(one));
    const poll = async () => {
      events.length = 0;
      await poller.poll(Date.now() - 600_000, { has: (guid) => guids.has(guid), add });
      return events;
    };
    return Object.assign(poll, { events });
  }
  const bodiesOf = (events) => events.flatMap(({ body }) => body ?? []);

  test('branches, pull requests and code are found', async () => {
    const [reader, head] = [forge.reader(repository), await widgets.git('rev-parse', 'fix/it.patch')];
    expect(repository.cloneUrl).toBe(`${url}/acme/widgets.git`);
    expect((await reader.tip('fix/it.patch')).id).toBe(head);
    for (const name of ['fix/none', 'a b', 'a\nb', 'main~0', 'main:README.md', '/a//.b/', '-x'])
      expect(await reader.tip(name)).toBeNull();
    expect((await reader.commit(`refs/pull/${pull}/head`))?.id).toBe(head);
    const refs = await forge.gitAccess.relay(repository, { kind: 'refs', headers: {} }, signal);
    expect(String(await buffer(refs))).toContain(head);
  });

  test("a local run takes a suite's source from the forge of the clone's remote", async () => {
    const benches = await site.createRepository('acme/benches', { files: { 'a.txt': '12345' }, isPrivate: false });
    const from = (name) => ({ source: { repository: name }, benchmarks: [{ name: 'a', size: 'benches/a.txt' }] });
    await widgets.record('local', {
      [CONFIG]: sizeSuites({ named: from('acme/benches'), beside: from('../benches') }),
    });
    await widgets.git('remote', 'add', 'origin', repository.cloneUrl);
    const env = commandEnvironment({ PERFBOT_SANDBOX: 'process' });
    const [dir, out] = [await widgets.git('rev-parse', '--show-toplevel'), scratch()];
    expect(await perfbot(['run', '--repo', dir, '--base', 'HEAD', '--head', 'HEAD', '--out', out], env)).toMatchObject({
      status: 0,
    });
    for (const suite of ['named', 'beside']) {
      const report = JSON.parse(await readFile(join(out, 'suites', suite, 'report.json'), 'utf8'));
      expect(report.suite.source.commit).toBe(await benches.git('rev-parse', 'HEAD'));
    }
  });

  test('a list is never cut short in silence', async () => {
    meddle = (_path, { headers }) => delete headers['x-total-count'];
    const listing = forge.repositories.ofAccount(repository.accountId).finally(() => (meddle = () => {}));
    await expect(listing).rejects.toThrow('X-Total-Count');
  });

  test('a thread is read though a comment that referred to it was deleted, and though the pushes are not', async () => {
    const other = await widgets.openIssue('reader', 'Question');
    const { id } = await widgets.comment('reader', other, `See #${pull}`);
    await widgets.api('reader', `DELETE /issues/comments/${id}`);
    await widgets.comment('writer', pull, 'Still heard');
    expect(bodiesOf(await polling()())).toContain('Still heard');

    meddle = (path, answer) => {
      if (path.includes('/activities/')) answer.statusCode = 500;
    };
    const poll = polling();
    await expect(poll().finally(() => (meddle = () => {}))).rejects.toThrow('500');
    expect(bodiesOf(poll.events)).toContain('Still heard');
  });

  test('polling tells each time that a pull request comes back to an earlier state', async () => {
    const poll = polling();
    await poll();
    const told = [];
    for (const state of ['closed', 'open']) {
      await nextSecond();
      await widgets.api('writer', `PATCH /pulls/${pull}`, { state });
      told.push(...(await poll()).filter(({ kind }) => kind === 'pull-change').map(({ isClosed }) => isClosed));
    }
    expect(told).toEqual([true, false]);
  });

  test("a review's text and its comment on a line take reactions", async () => {
    const comments = [{ path: 'a.txt', new_position: 1, body: 'On a line' }];
    await widgets.api('reader', `POST /pulls/${pull}/reviews`, { event: 'COMMENT', body: 'On the whole', comments });
    const postings = (await polling()()).filter(({ body }) => body?.startsWith('On '));
    expect(postings).toHaveLength(2);
    for (const { reactable } of postings) {
      await forge.writer(repository).react(reactable, 'eyes');
      expect(await widgets.api('reader', `GET /issues/comments/${reactable.id}/reactions`)).toHaveLength(1);
    }
  });

  test("a fork's head has no proof if it was pushed after the command, even by force and back to an earlier one", async () => {
    await widgets.api('reader', 'POST /forks', { name: 'fork' });
    const first = await widgets.record('forked', { 'b.txt': '1' });
    const push = (commit) => widgets.push(`+${commit}:refs/heads/forked`, 'reader', 'reader/fork');
    await push(first);
    const number = await vi.waitFor(() => widgets.openPull('reader', 'reader:forked', 'Please'), PATIENCE);
    const reader = forge.reader(repository);
    async function isProven(commit, writtenAt) {
      const pull = await reader.pull(number);
      expect(pull.head.commit).toBe(commit);
      return wasHeadBefore(writtenAt, { pull, lastPush: await reader.lastPush(pull), sightings: [] });
    }
    for (const commit of [await widgets.record('forked', { 'b.txt': '2' }), first]) {
      await nextSecond();
      const writtenAt = Date.now();
      await push(commit);
      expect(await vi.waitFor(() => isProven(commit, writtenAt), PATIENCE)).toBe(false);
      await expect.poll(() => isProven(commit, Infinity), PATIENCE).toBe(true);
    }
  });

  test('what a migration brings is not heard again', async () => {
    await nextSecond();
    await site.api('bot', 'POST /repos/migrate', {
      clone_addr: `${site.url}/acme/widgets`,
      auth_token: site.token,
      service: 'gitea',
      repo_owner: 'acme',
      repo_name: 'moved',
      issues: true,
      pull_requests: true,
    });
    await site.api('writer', `POST /repos/acme/moved/issues/${pull}/comments`, { body: 'Written here' });
    expect(await site.api('bot', `GET /repos/acme/moved/issues/${pull}/comments`)).toContainEqual(
      expect.objectContaining({ body: 'Still heard' }),
    );
    expect(bodiesOf(await polling(await forge.findRepository('acme', 'moved'))())).toEqual(['Written here']);
  });

  test('nothing is written to another repository that has taken the name', async () => {
    await site.api('bot', 'POST /orgs/acme/repos', { name: 'secret', private: true });
    const writer = forge.writer(await forge.findRepository('acme', 'secret'));
    await site.api('bot', 'PATCH /repos/acme/secret', { name: 'renamed' });
    await site.api('bot', 'POST /orgs/acme/repos', { name: 'secret', private: false });
    const issue = await writer.createIssue({ title: 'Private figures', body: 'Text' });
    expect(issue.url).toBe(`${url}/acme/renamed/issues/1`);
  });

  test('setup takes an empty organisation, replaces a void token, and leaves no webhook to a former address', async () => {
    await site.api('bot', 'POST /orgs', { username: 'empty' });
    const env = commandEnvironment({ PERFBOT_SETTINGS: join(scratch(), 'perfbot.env') });
    const setUp = (port, token) =>
      perfbot(['setup', '--gitea', url, '--org', 'empty', '--public-url', `http://127.0.0.1:${port}`], env, token);
    const scopes = ['write:issue', 'write:organization', 'write:repository', 'write:user'];
    const first = await site.api('root', 'POST /users/root/tokens', { name: 'first', scopes });
    expect(await setUp(1, first.sha1)).toMatchObject({ status: 0 });
    await site.api('root', 'DELETE /users/root/tokens/first');
    expect(await setUp(2, site.token)).toMatchObject({ status: 0 });
    expect(await readFile(env.PERFBOT_SETTINGS, 'utf8')).toContain(site.token);
    const hooks = await site.api('bot', 'GET /orgs/empty/hooks');
    expect(hooks.map(({ config }) => config.url)).toEqual(['http://127.0.0.1:2/webhook/gitea']);
  });
});
