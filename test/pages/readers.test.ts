import { describe, expect, test } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { command, library, QUICK } from '../support/sample-library.js';
import { importHistory, pageOf, Visitor, withStore } from './scene.js';

const as = 'maintainer';
const widgets = { owner: 'acme', name: 'widgets' };
const HTML = { headers: { accept: 'text/html' } };

/** A run waits in the queue, since there is no worker, and the repository has a history. */
async function setScene(options) {
  const talk = await startConversation({ workers: [], ...options });
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command('', QUICK) });
  const link = pageOf((await talk.expectStatus(pull)).current())
    .split('/')
    .at(-1);
  return { talk, link, id: await importHistory(talk, talk.repository, { length: 10 }) };
}

describe('a private repository', () => {
  async function expectHidden(visitor, { talk, link, id }) {
    const job = await withStore(talk, talk.repository, (store) => store.jobs.get(1));
    expect([401, 404]).toContain((await visitor.fetch(`/api/v1/runs/${link}`)).status);
    const queue = await visitor.api('getQueue');
    expect(queue.jobs).toMatchObject([{ state: 'queued', details: null }]);
    const seen = [queue, await visitor.api('listRepositories')];
    for (const operation of ['listRuns', 'listRegressions', 'listCharts', 'getChart']) {
      const refusal = await visitor.api(operation, { ...widgets, id }, 404);
      expect(refusal).toEqual(await visitor.api(operation, { ...widgets, name: 'nothing', id }, 404));
    }
    for (const path of ['/', '/queue', '/manual']) seen.push(await (await visitor.fetch(path)).text());
    for (const secret of ['widgets', link, job.link]) expect(JSON.stringify(seen)).not.toContain(secret);
    for (const path of ['', '/history']) {
      expect((await visitor.fetch(`/repos/acme/widgets${path}`, HTML)).status).toBe(404);
    }
  }

  async function expectShown(visitor, { link, id }) {
    expect((await visitor.api('getQueue')).jobs).toMatchObject([{ details: { run: { link } } }]);
    expect((await visitor.api('listRepositories')).repositories[0]).toMatchObject(widgets);
    expect((await visitor.api('listRuns', { owner: 'ACME', name: 'Widgets' })).runs).toMatchObject([{ link }]);
    expect((await visitor.api('getChart', { ...widgets, id })).series).toHaveLength(2);
  }

  test('is shown only to those who may read it, for as long as they may', async () => {
    const scene = await setScene({ isPrivate: true, server: { accessSeconds: 0 } });
    const { talk, id } = scene;
    await expectHidden(new Visitor(talk), scene);
    await expectHidden(await new Visitor(talk).signIn('stranger'), scene);

    const open = await talk.createRepository('acme/open', { files: library() });
    await open.commit({ as, files: { 'README.md': 'Heard of' } });
    await withStore(talk, open, () => {});
    await new Visitor(talk).api('getChart', { owner: 'acme', name: 'open', id }, 404);

    talk.repository.setPermission('contributor', 'read');
    const reader = await new Visitor(talk).signIn('contributor');
    await expectShown(reader, scene);
    talk.repository.setPermission('contributor', 'none');
    await expectHidden(reader, scene);

    const revoking = await new Visitor(talk).signIn('colleague');
    talk.github.revokeAuthorization('colleague');
    await expectHidden(revoking, scene);
    expect(await (await revoking.fetch('/')).text()).toContain('Sign in');

    const leaving = await new Visitor(talk).signIn(as);
    const [kept] = leaving.cookies;
    expect((await leaving.fetch('/sign-out', { method: 'POST', body: new URLSearchParams() })).status).toBe(303);
    expect(leaving.cookies.size).toBe(0);
    leaving.cookies.set(...kept);
    await expectHidden(leaving, scene);

    talk.github.failNext({ method: 'GET', path: /^\/installation\/repositories/, status: 502 });
    await new Visitor(talk).api('listRuns', widgets, 404);
  });

  test('is hidden though it was public when the server last heard of it', async () => {
    const scene = await setScene({ server: { accessSeconds: 0 } });
    const visitor = new Visitor(scene.talk);
    await expectShown(visitor, scene);

    scene.talk.github.failNext({ method: 'GET', path: /^\/installation\/repositories/, status: 502 });
    expect(await visitor.api('listRepositories')).toEqual({ repositories: [], isComplete: false });

    scene.talk.repository.setPrivate(true);
    await expectHidden(visitor, scene);
    await expectShown(await visitor.signIn(as), scene);
    expect((await visitor.api('listRuns', widgets)).repository.isPrivate).toBe(true);
  });
});

test('a forge that fails while a reader is checked is said to be out of reach, and a second try asks again', async () => {
  const { talk, link } = await setScene({ isPrivate: true });
  const reader = await new Visitor(talk).signIn(as);
  const pages = ['/repos/acme/widgets', '/repos/acme/nothing', `/runs/${link}`];
  for (const path of pages) {
    talk.github.failNext({ method: 'GET', path: /^\/repos\/acme\/(widgets|nothing)$/, status: 502 });
    const failed = await reader.fetch(path, HTML);
    expect([path, failed.status]).toEqual([path, 503]);
    expect(await failed.text()).toMatch(new RegExp(`GitHub can.+t be reached</h1>.*href="${path}">Try again`));
    const again = async () => (await reader.fetch(path, HTML)).status;
    await expect.poll(again, { timeout: 20_000 }).toBe(path.endsWith('nothing') ? 404 : 200);
  }

  const other = await new Visitor(talk).signIn('colleague');
  talk.github.failNext({ method: 'GET', path: /^\/repos\/acme\/widgets$/, status: 502 });
  expect(await other.api('listRepositories')).toEqual({ repositories: [], isComplete: false });
});

test("visitors share GitHub's answer, and signing in ends only where it began", async () => {
  const { talk } = await setScene();
  const asked = [];
  talk.github.observe(({ request }) => request?.path === '/installation/repositories' && asked.push(request));
  await Promise.all([1, 2, 3].map(() => new Visitor(talk).fetch('/api/v1/repos')));
  expect(asked).toHaveLength(1);

  const [visitor, other] = [new Visitor(talk), new Visitor(talk)];
  const isSignedIn = (one) => one.cookies.has('perfbot-session');
  const callback = await visitor.authorize(as, '/queue?a=1');
  expect((await other.fetch(callback)).status).toBe(400);
  const othersCallback = await other.authorize('stranger');
  expect((await other.fetch(callback)).status).toBe(400);
  expect(isSignedIn(other)).toBe(false);

  // A code is of no use without the verifier of the browser that asked for it.
  othersCallback.searchParams.set('code', (await new Visitor(talk).authorize(as)).searchParams.get('code'));
  const refused = await other.fetch(othersCallback, HTML);
  expect([refused.status, isSignedIn(other)]).toEqual([502, false]);
  expect(await refused.text()).toContain('The code passed is incorrect or expired');

  const done = await visitor.fetch(callback);
  expect([done.headers.get('location'), isSignedIn(visitor)]).toEqual(['/queue?a=1', true]);
  expect(done.headers.getSetCookie().at(-1)).toMatch(/HttpOnly; SameSite=Lax/);
  expect((await visitor.fetch(callback)).status).toBe(400);

  for (const next of [
    '//elsewhere.invalid',
    'https://elsewhere.invalid',
    '/\\elsewhere.invalid',
    '/\t/a',
    '/.//a',
    '',
  ]) {
    const declined = await other.fetch(await other.authorize(null, next));
    expect([declined.headers.get('location'), isSignedIn(other)]).toEqual(['/', false]);
  }
});

test('behind a proxy, addresses have its prefix and cookies need TLS', async () => {
  const talk = await startConversation({ workers: [], server: { publicUrl: 'https://bench.invalid/bot' } });
  const visitor = new Visitor(talk);
  const page = await (await visitor.fetch('/queue')).text();
  const addresses = [...page.matchAll(/(?:href|src)="([^"#]+)"/g)].map(([, address]) => address);
  expect(addresses.length).toBeGreaterThan(5);
  expect(addresses.filter((address) => !address.startsWith('/bot/'))).toEqual([]);
  const { headers } = await visitor.fetch('/sign-in');
  expect(headers.get('set-cookie')).toMatch(/^__Host-.*; Secure/);
  expect(new URL(headers.get('location')).searchParams.get('redirect_uri')).toBe(
    'https://bench.invalid/bot/sign-in/callback',
  );
});
