import { PATHS } from '@perfbot/contracts/api';
import { expect, test, vi } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { sized, watchHistory } from '../support/history.js';
import { CONFIG, GROWN, sizeSuites, withSuites } from '../support/size-suites.js';
import { pageOf, Visitor, withStore } from './scene.js';

const as = 'maintainer';
const HTML = { headers: { accept: 'text/html' } };

/** A finished run, and every address that its links open. */
async function setScene(options) {
  const talk = await startConversation({ files: withSuites({ size: {} }), ...options });
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as, body: '@perfbot' });
  const page = new URL(pageOf((await talk.expectStatus(pull)).current())).pathname;
  const [job] = /\/jobs\/\w+/.exec((await talk.expectComment(pull, '1 larger')).body);
  const chart = await withStore(talk, talk.repository, (store) =>
    store.findings.addChart(talk.repository.id, '<svg/>'),
  );
  const api = Object.values(PATHS)
    .filter((path) => path.includes('{link}'))
    .map((path) => `/api/v1${path.replace('/runs/{link}', page).replace('/jobs/{link}', job)}?comparison=0&result=0`);
  const paths = [
    page,
    `${job}/log.txt`,
    `${job}/artifacts.zip`,
    `${job}/files/report.json`,
    `/charts/${chart}.svg`,
    ...api,
  ];

  async function expectAll(status, visitor, init = {}) {
    for (const path of paths) {
      const response = await visitor.fetch(path, init);
      const body = await response.text();
      expect([path, response.status]).toEqual([path, status]);
      if (status !== 200) expect(body).not.toContain('widgets');
    }
  }
  return { talk, page, job, chart, expectAll };
}

test("a private repository's links open only for those who may read it now", async () => {
  const { talk, page, job, expectAll } = await setScene({ isPrivate: true });
  const anyone = new Visitor(talk);
  await expectAll(401, anyone);
  await expectAll(401, anyone, { headers: { authorization: 'Bearer ghp_void' } });
  await expectAll(404, anyone, talk.withToken('stranger'));
  await expectAll(404, await new Visitor(talk).signIn('stranger'));
  expect((await anyone.fetch(`${job}/artifacts.zip`, { method: 'HEAD' })).status).toBe(401);
  expect((await anyone.api('getRun', { link: page.split('/').at(-1) }, 401)).error).toMatch('GitHub token');

  talk.repository.setPermission('contributor', 'read');
  const [reader, token] = [await new Visitor(talk).signIn('contributor'), talk.withToken('contributor')];
  await expectAll(200, reader);
  await expectAll(200, anyone, token);
  expect(await (await anyone.fetch('/api/v1/repos/acme/widgets/runs', token)).json()).toMatchObject({
    runs: [{ id: 1 }],
  });
  talk.github.failNext({ method: 'GET', path: /^\/repos\/acme\/widgets$/, status: 502 });
  expect((await reader.fetch(page)).status).toBe(503);
  talk.repository.setPermission('contributor', 'none');
  await expectAll(404, reader);
  await expectAll(404, anyone, token);

  const wanted = `${job}/files/kept/a%20(1).txt?b=2`;
  const sent = new URL((await anyone.fetch(wanted, HTML)).headers.get('location'), talk.server.url);
  expect(sent.pathname).toBe('/sign-in');
  const next = sent.searchParams.get('next');
  expect((await anyone.fetch(await anyone.authorize(null, next))).headers.get('location')).toBe('/');
  expect((await anyone.fetch(await anyone.authorize(as, next))).headers.get('location')).toBe(wanted);
  await expectAll(200, anyone);
  talk.github.revokeAuthorization(as);
  expect((await anyone.fetch(page, HTML)).headers.get('location')).toMatch(/^\/sign-in/);
});

test('links close when their repository is made private, except a chart that it asks to show', async () => {
  const { talk, page, chart, expectAll } = await setScene({ server: { accessSeconds: 0 } });
  const anyone = new Visitor(talk);
  const seen = [];
  talk.github.observe(({ request }) => seen.push(request?.headers.authorization));
  await expectAll(200, anyone);
  talk.repository.setPrivate(true);
  await expectAll(401, anyone, { headers: { authorization: 'Bearer of-a-proxy' } });
  expect(seen.join()).not.toContain('of-a-proxy');
  await expectAll(200, anyone, talk.withToken());

  await talk.repository.commit({ as, files: { [CONFIG]: 'history: { issues: { images: true } }' } });
  await vi.waitFor(async () => expect((await anyone.fetch(`/charts/${chart}.svg`)).status).toBe(200), 20_000);
  expect((await anyone.fetch(page)).status).toBe(401);
  expect((await anyone.fetch(`/charts/${chart.slice(0, 40)}.svg`)).status).toBe(404);
});

test('where nobody can sign in, a link is the key', async () => {
  const { talk, expectAll } = await setScene({ isPrivate: true, server: { signIn: null } });
  await expectAll(200, new Visitor(talk));
});

test.each([
  [null, false],
  ['https://10.1.2.3', false],
  // It is only written into links.
  ['https://93.184.215.14', true],
])("with the address %s, a public repository's issue has images: %s", async (publicUrl, hasImages) => {
  const config = sizeSuites({ size: { on: { push: true } } }, { history: { issues: true } });
  const talk = await startConversation({ files: { [CONFIG]: config, ...sized(100) }, server: { publicUrl } });
  const history = watchHistory(talk);
  for (const commit of await history.prepare(sized(200))) await history.push(commit);
  const { title } = await talk.github.waitFor(() => talk.repository.threads()[0]);
  const { body } = await talk.expectIssue(talk.repository, title);
  expect(body.includes('![History')).toBe(hasImages);
});

test("an outside collaborator can't sign in with a private App, and a token still serves", async () => {
  const { talk, expectAll } = await setScene({ isPrivate: true, github: { appPrivateTo: 'acme' } });
  talk.github.addTeam('acme', 'all', [as]);
  await expectAll(200, await new Visitor(talk).signIn(as));
  const { headers } = await new Visitor(talk).fetch('/sign-in');
  const answer = {
    method: 'POST',
    headers: { origin: talk.github.url },
    body: new URLSearchParams({ as: 'colleague' }),
  };
  expect((await fetch(headers.get('location'), { ...answer, redirect: 'manual' })).status).toBe(404);
  await expectAll(200, new Visitor(talk), talk.withToken('colleague'));
});
