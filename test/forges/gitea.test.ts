// The bot on a real Gitea. Each test has an organisation of its own there.
import { exec } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { gitea, installWebhooks } from '@perfbot/forge/gitea';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findMerge } from '../../packages/bot/src/commands/merged-pull.js';
import { secretFor } from '../../packages/forge/src/gitea/webhook.js';
import { Visitor } from '../pages/scene.js';
import { scratch } from '../pipeline/scene.js';
import { commandEnvironment } from '../support/command.js';
import { nextSecond } from '../support/conversation.js';
import { hasGitea, PASSWORD, startGitea } from '../support/gitea.js';
import { watchHistory } from '../support/history.js';
import { freePort, launch, perfbot } from '../support/processes.js';
import { chromiumPath } from '../support/services.js';
import { CONFIG, sizeSuites, withSuites } from '../support/size-suites.js';
import { ask, PATIENCE, repliesIn, serve } from './gitea-scene.js';

const { signal } = new AbortController();

describe.skipIf(!hasGitea)('on Gitea', () => {
  let site: Awaited<ReturnType<typeof startGitea>>;
  beforeAll(async () => {
    site = await startGitea();
  });
  afterAll(() => site?.close());

  test.skipIf(!chromiumPath)(
    'a token leads to a table, a zip and an issue, and names stay text',
    async () => {
      await site.addOrganization('story.org');
      const names = ['<img src=x onerror=alert(1)> | `a` \\| **b**', '@reader #1 !1 :tada: $x$ [[wiki]] [a](b)'];
      const benchmarks = [
        ...names.map((name) => ({ name, size: 'work.sh' })),
        { name: 'work', run: 'sh work.sh', metrics: { steps: { pattern: 'took (\\d+)', exact: true } } },
      ];
      const working = (steps) => ({
        'work.sh': `n=0\nwhile [ $n -lt ${steps} ]; do n=$((n + 1)); done\necho took $n\n`,
      });
      const config = sizeSuites(
        { work: { on: { push: true }, 'fail-on': 'worse', benchmarks } },
        { history: { issues: { labels: 'slow' } } },
      );
      const repository = await site.createRepository('story.org/widgets', {
        files: { [CONFIG]: config, ...working(100) },
      });

      const [dir, port] = [scratch(), await freePort()];
      const root = `http://127.0.0.1:${port}`;
      const own = { PERFBOT_PORT: `${port}`, PERFBOT_DATA_DIR: join(dir, 'data'), PERFBOT_SANDBOX: 'process' };
      const env = commandEnvironment({ ...own, PERFBOT_SETTINGS: join(dir, 'perfbot.env') });
      await writeFile(env.PERFBOT_SETTINGS, '# Mine\nPERFBOT_STATUS_SECONDS=1\n');
      const setUp = (token) =>
        perfbot(['setup', '--gitea', `${site.url}/`, '--org', 'Story.org', '--public-url', root], {
          ...env,
          PERFBOT_GITEA_TOKEN: token,
        });
      const narrow = await setUp(await site.createToken('bot', ['read:repository']));
      expect([narrow.status, narrow.stderr]).toEqual([2, expect.stringContaining('read:user')]);
      expect((await setUp(site.token)).stdout).toContain('Webhooks are set up for story.org.');
      const saved = parseEnv(await readFile(env.PERFBOT_SETTINGS, 'utf8'));
      expect((await setUp('')).status).toBe(0);
      expect(parseEnv(await readFile(env.PERFBOT_SETTINGS, 'utf8'))).toEqual({ ...saved, PERFBOT_STATUS_SECONDS: '1' });
      expect(await site.api('bot', 'GET /orgs/story.org/hooks')).toHaveLength(1);
      const server = await launch('serve', env, 'The worker is ready');

      const head = await repository.commit('slower', working(1000));
      const number = await repository.openPull('writer', 'slower', 'Slower');

      const browser = await chromium.launch({ executablePath: chromiumPath });
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      const faults = [];
      page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
      await page.route('**', (route) =>
        [site.url, root].includes(new URL(route.request().url()).origin)
          ? route.continue()
          : faults.push(route.request().url()) && route.abort(),
      );
      await page.request.post(`${site.url}/user/login`, { form: { user_name: 'writer', password: PASSWORD } });
      const pullUrl = `${repository.url}/pulls/${number}`;
      await page.goto(pullUrl);
      await page.locator('#comment-form textarea').fill('@perfbot');
      await page.getByRole('button', { name: 'Comment', exact: true }).click();
      await vi.waitUntil(async () => (await repliesIn(repository, number)).join().includes('artifacts.zip'), PATIENCE);
      await expect.poll(() => repository.viewChecks(head), PATIENCE).toEqual(['perfbot / work: failure']);

      await page.goto(pullUrl);
      const result = page.locator('.comment .markup', { hasText: 'Artifacts (zip)' }).first();
      expect(await result.locator('td:first-child').allTextContents()).toEqual(
        expect.arrayContaining(names.map((name) => expect.stringContaining(name))),
      );
      expect(await result.locator('table :is(a, img, code *)').count()).toBe(0);
      const mentions = async (login) => (await repository.api('root', `GET /issues?mentioned_by=${login}`)).length;
      expect([await mentions('writer'), await mentions('reader')]).toEqual([1, 0]);
      const [asked] = await repository.api('writer', `GET /issues/${number}/comments`);
      expect(await repository.api('writer', `GET /issues/comments/${asked.id}/reactions`)).toMatchObject([
        { content: 'eyes' },
      ]);

      await result.getByRole('link', { name: 'Details' }).click();
      await page.locator('#authorize-app').click();
      expect(await page.getByRole('link', { name: `PR #${number}` }).getAttribute('href')).toBe(pullUrl);
      const zip = await page.request.get(/http[^)]*\.zip/.exec((await repliesIn(repository, number)).join())[0]);
      expect((await zip.body()).includes('report.md')).toBe(true);
      expect((await fetch(zip.url())).status).toBe(401);

      const culprit = await repository.merge(number, 'squash');
      const [issue] = await vi.waitUntil(async () => {
        const issues = await repository.api('writer', 'GET /issues?type=issues');
        return issues.length > 0 && issues;
      }, PATIENCE);
      expect(issue).toMatchObject({ user: { login: 'bot' }, labels: [{ name: 'slow' }] });
      expect(issue.body).toContain(`/commit/${culprit})** from #${number} by @writer`);
      const GITEA_TOKEN = await site.createToken('reader', ['read:repository']);
      await promisify(exec)(/^curl .*\.zip(?= &&)/m.exec(issue.body)[0], { cwd: dir, env: { ...env, GITEA_TOKEN } });
      expect((await readFile(join(dir, 'artifacts.zip'))).includes('perfbot.yml')).toBe(true);
      expect(faults).toEqual([]);
      expect(await server.stop()).toBe(0);
    },
    400_000,
  );

  test('only those who may push give commands, whatever word Gitea has for them, and doctor finds what is amiss', async () => {
    await site.addOrganization('rights', 'limited');
    await site.addTeam('rights', 'triage', { code: 'read', issues: 'write', pulls: 'write' }, ['reader']);
    await site.addTeam('rights', 'issues', { issues: 'read' }, ['stranger']);
    const created = await site.api('bot', 'POST /orgs/rights/repos', { name: 'open', private: false });
    const forge = gitea.connect(site.settings('rights'), signal);
    const repository = await forge.findRepository('rights', 'open');
    expect([created.private, repository.isPrivate]).toEqual([false, true]);
    const people = ['writer', 'reader', 'stranger', 'root'];
    const may = (reader) => Promise.all(people.map((login) => reader.canWrite(login)));
    expect(await may(forge.reader(repository))).toEqual([true, false, false, true]);

    await site.api('bot', 'PATCH /repos/rights/open', { private: true });
    const mayRead = async (as) =>
      forge.tokenHolder(await site.createToken(as, ['read:repository'])).mayRead(repository);
    expect([await mayRead('reader'), await mayRead('stranger')]).toEqual([true, false]);

    await site.addUser('outsider');
    await site.api('bot', 'PUT /repos/rights/open/collaborators/outsider', { permission: 'admin' });
    const token = await site.createToken('outsider', [
      'read:user',
      'read:organization',
      'read:repository',
      'read:issue',
    ]);
    const outsider = gitea.connect({ ...site.settings('rights'), token }, signal);
    await expect(outsider.reader(repository).canWrite('writer')).rejects.toThrow('Add its account to the team Owners');
    expect(await outsider.reader(repository).hasTeam('core')).toBe(false);
    const failures = async (one) =>
      (await one.diagnose({ publicUrl: 'http://127.0.0.1:1', isPolling: false }))
        .filter(({ status }) => status === 'failed')
        .map(({ message }) => message);
    expect(await failures(outsider)).toEqual(
      ['team Owners', 'write:issue', 'write:repository', 'rights/open has no webhook'].map((part) =>
        expect.stringContaining(part),
      ),
    );
    await installWebhooks(forge, 'http://127.0.0.1:1');
    expect(await failures(forge)).toEqual([]);
  });

  test("merge bases and changed paths are git's own, across merges and pages", async () => {
    await site.addOrganization('graph');
    const { record, git, push } = await site.createRepository('graph/widgets', { files: null });
    await record('main', { 'deep/er/kept.txt': '1', 'deep/gone': '1', turns: 'a file' });
    await git('rm', '--quiet', 'turns', 'deep/gone');
    await record('long', { 'turns/folder': '1' });
    for (const round of [1, 2]) {
      await record('main', { [`main-${round}`]: '1' });
      await record('long', { 'deep/er/kept.txt': `round ${round}` });
      await git('merge', '--quiet', '--no-edit', 'main');
    }
    await git('checkout', '--quiet', 'main');
    for (let count = 0; count < 7; count++) await git('commit', '--quiet', '--allow-empty', '--message', 'More');
    await git('update-ref', 'refs/heads/apart', await git('commit-tree', 'main^{tree}', '-m', 'Apart'));
    await push('refs/heads/*');

    const forge = gitea.connect(site.settings('graph'), signal);
    const reader = forge.reader(await forge.findRepository('graph', 'widgets'));
    await vi.waitUntil(() => reader.tip('long'), PATIENCE);
    const base = await git('merge-base', 'main', 'long');
    const found = [
      reader.mergeBase('main', 'long'),
      reader.mergeBase('long', 'main'),
      reader.mergeBase('main', 'apart'),
    ];
    expect(await Promise.all(found)).toEqual([base, base, null]);
    const paths = await git('diff', '--name-only', '--no-renames', 'main...long');
    expect((await reader.changedPaths('main', 'long')).sort()).toEqual(paths.split('\n'));
    expect((await reader.compare('long', 'main')).commits).toHaveLength(7);
  });

  test('a public repository is private where everyone must sign in', async () => {
    const walled = await startGitea('[service]\nREQUIRE_SIGNIN_VIEW = true\n');
    onTestFinished(walled.close);
    const isPrivateOn = async (one) => {
      await one.api('bot', 'POST /user/repos', { name: 'open', private: false });
      return (await gitea.connect(one.settings('bot'), signal).findRepository('bot', 'open')).isPrivate;
    };
    expect([await isPrivateOn(site), await isPrivateOn(walled)]).toEqual([false, true]);
  });

  test("a stranger's head is measured only if it was there before the command", async () => {
    await site.addOrganization('forks');
    const files = withSuites({ size: { on: { pull_request: true } } });
    const repository = await site.createRepository('forks/widgets', { files });
    const { talk, forge } = await serve(site, 'forks');
    const { jobs } = watchHistory(talk);

    // Whoever can read a repository can push there, and Gitea names that repository as the head's.
    const unforked = await repository.record('unforked', { 'index.js': 'one' });
    await repository.push('unforked:refs/for/main/topic', 'reader');
    await repository.api('reader', 'POST /forks', { name: 'fork' });
    const seen = await repository.record('change', { 'index.js': 'two' });
    await repository.push('change', 'reader', 'reader/fork');
    const number = await vi.waitFor(() => repository.openPull('reader', 'reader:change', 'Please'), PATIENCE);
    expect(await ask(repository, 'reader', number, '')).toContain("you can't give me commands");
    await nextSecond();
    expect(await ask(repository, 'writer', number, '')).toContain(seen);
    expect(jobs().map(({ origin, head }) => [origin, head])).toEqual([['comment', seen]]);

    // A closed pull request goes on naming its branch's tip, and nothing logs a push to it.
    await repository.api('reader', `PATCH /pulls/${number}`, { state: 'closed' });
    const withinFork = { head: 'change', base: 'main', title: 'Open all along' };
    const other = await site.api('reader', 'POST /repos/reader/fork/pulls', withinFork);
    const swapped = await repository.record('change', { 'index.js': 'three' });
    await repository.push('change', 'reader', 'reader/fork');
    // A push that is still in Gitea's queue at the reopening is logged after all. The other's log shows that it has left.
    const logOfOther = () => site.api('reader', `GET /repos/reader/fork/issues/${other.number}/timeline`);
    await vi.waitUntil(async () => (await logOfOther()).some(({ body }) => body.includes(swapped)), PATIENCE);
    expect((await repository.api('reader', `GET /pulls/${number}`)).head.sha).toBe(swapped);
    const reader = forge.reader(await forge.findRepository('forks', 'widgets'));
    expect((await reader.pull(number)).head.commit).toBe(seen);
    await repository.api('reader', `PATCH /pulls/${number}`, { state: 'open' });
    await nextSecond();
    expect(await ask(repository, 'writer', number, '')).toMatch(/^Nothing was run.*@perfbot -at /s);
    expect((await reader.pull(1)).head).toMatchObject({
      commit: unforked,
      repository: { owner: 'reader', isFork: true },
    });
    expect(jobs()).toHaveLength(1);

    const before = (await reader.tip('main')).id;
    const after = await repository.merge(1, 'fast-forward-only');
    expect(await findMerge(reader, await reader.pull(1))).toEqual({ before, after });
  });

  test('reviews hold commands, and what came while the server was down is found, unless it was edited', async () => {
    await site.addOrganization('down');
    const repository = await site.createRepository('down/widgets');
    await repository.commit('change', { 'a.txt': 'a' });
    const number = await repository.openPull('writer', 'change', 'Change');
    const { talk, start } = await serve(site, 'down');
    const { store, jobs } = watchHistory(talk);
    const review = (body, onLine) =>
      repository.api('writer', `POST /pulls/${number}/reviews`, {
        event: 'COMMENT',
        body,
        comments: [{ path: 'a.txt', new_position: 1, body: onLine }],
      });
    const answered = () =>
      expect.poll(async () => (await repliesIn(repository, number)).map((body) => /-?one\d/.exec(body)?.[0]), PATIENCE);
    await review('@perfbot -one1', '@perfbot -one2');
    await answered().toEqual(['-one2', '-one1']);

    await talk.stopServer();
    const edited = await repository.comment('writer', number, 'Harmless');
    await repository.comment('writer', number, '@perfbot -one3');
    await review('', '@perfbot -one4');
    await repository.api('writer', `POST /pulls/${number}/reviews`, { event: 'PENDING', body: '@perfbot -one6' });
    await repository.record('main', { [CONFIG]: sizeSuites({ size: { on: { push: true } } }) });
    const pushed = await repository.commit('main', { 'index.js': 'x' });
    await nextSecond();
    await repository.api('root', `PATCH /issues/comments/${edited.id}`, { body: '@perfbot -one5' });
    await start();
    await answered().toEqual(['-one2', '-one1', '-one3', '-one4']);
    await expect.poll(() => repository.viewChecks(pushed), PATIENCE).toEqual(['perfbot / size (push): pending']);
    await talk.expectSilence();
    expect(await repliesIn(repository, number)).toHaveLength(4);
    const { sides } = store.runs.get(jobs().find(({ head }) => head === pushed).runId).plan.request;
    expect(sides[0].commit).toBe(await repository.git('rev-parse', 'main~2'));
  });

  test('a name on GitHub and on Gitea is two repositories, and nobody of one has power over the other', async () => {
    await site.addOrganization('acme');
    await site.addOrganization('other');
    const repository = await site.createRepository('acme/widgets', { files: null });
    const other = await site.api('bot', 'POST /orgs/other/repos', { name: 'widgets' });
    const { talk } = await serve(site, 'acme', { isPrivate: true });
    const { store } = watchHistory(talk);
    await expect.poll(() => store.repositories.all(), PATIENCE).toHaveLength(2);

    const visitor = await new Visitor(talk).signIn('maintainer');
    const urlOf = async (owner, status = 200) =>
      (await visitor.api('listRuns', { owner, name: 'widgets' }, status)).repository?.url;
    expect([await urlOf('acme'), await urlOf('gitea:acme', 404)]).toEqual([talk.repository.url, undefined]);
    const begun = await visitor.fetch('/sign-in?forge=gitea');
    const back = new URL(await site.authorize('reader', begun.headers.get('location')));
    expect((await visitor.fetch(`/sign-in/callback${back.search}`)).status).toBe(400);
    expect((await visitor.fetch(back)).status).toBe(302);
    const urls = [talk.repository.url, talk.repository.url, repository.url];
    expect([await urlOf('acme'), await urlOf('github:acme'), await urlOf('gitea:acme')]).toEqual(urls);

    const asked = [];
    talk.github.observe(({ request }) => request && asked.push(JSON.stringify(request)));
    const headers = { authorization: `Bearer ${await site.createToken('reader', ['read:repository'])}` };
    const listed = await (await fetch(`${talk.server.url}/api/v1/repos`, { headers })).json();
    expect(listed.repositories).toMatchObject([{ forge: { key: 'gitea', name: 'Gitea' } }]);
    expect(asked.filter((request) => request.includes('/repos/acme/widgets"'))).toEqual([]);
    const env = commandEnvironment({ PERFBOT_DATA_DIR: join(talk.dir, 'server') });
    expect((await perfbot(['history', 'export'], env)).stderr).toContain('github:acme/widgets, gitea:acme/widgets');

    // The owners of `other` can read their webhook's secret. These are the headers that Forgejo has for itself.
    const number = await repository.openIssue('reader', 'Question');
    const comment = await repository.comment('writer', number, 'Hello');
    const real = await repository.api('writer', 'GET');
    async function deliver(secret, about, path = '/webhook/gitea') {
      const told = { action: 'created', issue: { number }, repository: about };
      const body = JSON.stringify({ ...told, comment: { ...comment, id: 9999, body: '@perfbot status' } });
      const signature = createHmac('sha256', secret).update(body).digest('hex');
      const forgejo = {
        'x-forgejo-event': 'issue_comment',
        'x-forgejo-delivery': 'a',
        'x-forgejo-signature': signature,
      };
      const github = {
        'x-github-event': 'push',
        'x-github-delivery': 'a',
        'x-hub-signature-256': `sha256=${signature}`,
      };
      return (await fetch(talk.server.url + path, { method: 'POST', headers: { ...forgejo, ...github }, body })).status;
    }
    const [theirs, ours] = [other, real].map(({ owner }) => secretFor('secret', 'owner', owner.id));
    expect([
      await deliver(theirs, real),
      await deliver(theirs, { ...real, owner: other.owner }),
      await deliver(ours, real, '/webhook'),
      await deliver(talk.github.app.webhookSecret, real),
    ]).toEqual([401, 200, 401, 401]);
    await talk.expectSilence();
    expect(await repliesIn(repository, number)).toEqual([]);
    expect(await deliver(ours, { ...real, clone_url: 'http://127.0.0.1:1/elsewhere.git' })).toBe(202);
    await expect
      .poll(() => repliesIn(repository, number), PATIENCE)
      .toEqual([expect.stringContaining('queue is empty')]);
    expect(store.repositories.all().at(-1).cloneUrl).toBe(real.clone_url);
  });
});
