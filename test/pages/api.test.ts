import { readdirSync } from 'node:fs';
import { PATHS } from '@perfbot/contracts/api';
import { expect, test } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { GROWN, withSuites } from '../support/size-suites.js';
import { commitAt, importHistory, MARKUP, pageOf, Visitor, withStore } from './scene.js';

const as = 'maintainer';
const widgets = { owner: 'acme', name: 'widgets' };

test('every link and picture of the manual leads to a page, a section or a file, and nothing else is served', async () => {
  const talk = await startConversation({ workers: [] });
  const bodies = new Map();
  const links = new Set([`${talk.server.url}/manual`]);
  for (const link of links) {
    const { origin, pathname, hash } = new URL(link);
    if (origin !== talk.server.url || !pathname.startsWith('/manual')) continue;
    if (!bodies.has(pathname)) {
      const response = await fetch(link);
      expect([link, response.status]).toEqual([link, 200]);
      bodies.set(pathname, response.headers.get('content-type').startsWith('text/html') ? await response.text() : '');
      for (const [, to] of bodies.get(pathname).matchAll(/<(?:a|img) [^>]*?(?:href|src)="(.*?)"/g))
        links.add(new URL(to, link).href);
    }
    if (hash) expect.soft(bodies.get(pathname).includes(` id="${decodeURIComponent(hash.slice(1))}"`), link).toBe(true);
  }
  const docs = readdirSync(new URL('../../docs', import.meta.url), { recursive: true }).filter((name) =>
    name.endsWith('.md'),
  );
  expect(bodies.size).toBeGreaterThan(docs.length);
  expect([...bodies.keys()]).toContainEqual(expect.stringMatching(/\.(png|svg)$/));
  for (const path of ['absent', 'package.json', '..%2Fpackage.json'])
    expect((await fetch(`${talk.server.url}/manual/${path}`)).status).toBe(404);
});

test('every operation answers as the OpenAPI description says', async () => {
  const benchmarks = { name: 'all', size: 'index.js' };
  const keep = ['*.html', '*.svg', '*.txt'];
  const kept = { 'page.html': MARKUP, 'page.svg': MARKUP, 'nötes #1?.txt': MARKUP };
  const talk = await startConversation({ files: { ...withSuites({ size: { benchmarks, keep } }), ...kept } });
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as, body: '@perfbot' });
  const page = pageOf((await talk.expectStatus(pull)).current());
  await talk.expectComment(pull, `[Details](${page}?job=1)`);
  const [check] = await talk.expectChecks('size: neutral');
  expect(check.detailsUrl).toBe(`${page}?job=1`);
  const visitor = new Visitor(talk);

  const run = await visitor.api('getRun', { link: /\/runs\/([\da-f]{40})$/.exec(page)[1] });
  expect(run).toMatchObject({ pull: pull.number, requester: as, jobs: [{ headline: '1 larger', verdict: 'worse' }] });
  const { link } = run.jobs[0];
  expect((await visitor.api('getReport', { link })).comparisons[0].head.commit).toBe(pull.headSha);
  expect((await visitor.api('getLog', { link })).text).toMatch(/^Job 1 on the worker/);
  expect(await visitor.api('getDistribution', { link, comparison: 0, result: 0 })).toEqual({ base: null, head: null });
  await visitor.api('getDistribution', { link, comparison: 0, result: 1 }, 404);
  expect((await visitor.api('getLog', { link, from: 'x' }, 400)).error).toMatch(/expected a number\n.*from/);
  for (const guess of [link, '1', '0'.repeat(40), '%00']) await visitor.api('getRun', { link: guess }, 404);
  expect((await visitor.api('listRuns', widgets)).runs).toMatchObject([{ id: run.id }]);
  expect((await visitor.api('listRuns', { ...widgets, before: run.id })).runs).toEqual([]);
  expect((await visitor.api('listRepositories')).repositories).toMatchObject([{ lastRunAt: run.createdAt }]);
  expect((await visitor.api('getQueue')).workers).toMatchObject([{ name: run.jobs[0].worker }]);
  expect(await (await visitor.fetch('/manual')).text()).toMatch(new RegExp(`Targets here[^]*<code>${process.arch}<`));

  // What a benchmark wrote is never served as something that a browser would run.
  const { files } = await visitor.api('listFiles', { link });
  const types = [];
  for (const { path } of files.filter((file) => file.path.startsWith('kept/PR/'))) {
    const response = await visitor.fetch(`/jobs/${link}/files/${path.split('/').map(encodeURIComponent).join('/')}`);
    expect(await response.text()).toBe(MARKUP);
    expect(response.headers.get('content-security-policy')).toBe("sandbox; default-src 'none'");
    types.push(response.headers.get('content-type'));
  }
  expect(types.sort()).toEqual(['application/octet-stream', 'application/octet-stream', 'text/plain; charset=utf-8']);
  expect((await visitor.fetch(`/jobs/${link}/files/..%2F..%2Fperfbot.db`)).status).toBe(404);

  const id = await importHistory(talk, talk.repository);
  await importHistory(talk, talk.repository, { benchmark: '100%_sure' });
  const found = async (search) => (await visitor.api('listCharts', { ...widgets, search })).charts;
  expect(await found('')).toMatchObject([{ benchmark: '100%_sure' }, { benchmark: 'parse' }]);
  expect([await found('%'), await found('TIME pars')]).toMatchObject([[{ benchmark: '100%_sure' }], [{ id }]]);
  expect(await visitor.api('listRegressions', widgets)).toEqual({ regressions: [], count: 0 });

  const recent = await visitor.api('getChart', { ...widgets, id });
  expect(recent).toMatchObject({ from: 1200, to: 1499, commitCount: 1500 });
  for (const { points, changes } of recent.series) {
    expect(points).toHaveLength(300);
    expect(changes).toMatchObject([{ index: 1400, commit: commitAt(1400), kind: 'regression', isConfirmed: false }]);
  }
  const [whole] = (await visitor.api('getChart', { ...widgets, id, from: 0 })).series;
  expect([whole.points, whole.spans[1]]).toMatchObject([[], { from: 4, to: 7, low: 100, high: 9000 }]);
  await visitor.api('getChart', { ...widgets, id, from: 5, to: 4 }, 400);

  // The commits that git has placed follow the imported ones with no gap.
  await withStore(talk, talk.repository, (store) => {
    const { branchId, groupId } = store.history.findSeries(id);
    for (const [position, cpu] of ['old', 'old', 'new'].entries()) {
      const row = store.branches.place(branchId, { commit: commitAt(5000 + position), title: '', at: null }, position);
      store.seriesGroups.addMeasurement(groupId, row, { jobId: 1, baseCommit: null, cpu, image: '', benchmark: '' });
      store.seriesGroups.addPoint(id, row, { value: 1, measured: 1, level: 1, error: 0 });
    }
  });
  const [joined] = (await visitor.api('getChart', { ...widgets, id, from: 1499 })).series;
  expect(joined.points.map(({ index }) => index)).toEqual([1499, 1500, 1501, 1502]);
  expect(joined.marks).toEqual([
    { index: 1500, changed: ['import'] },
    { index: 1502, changed: ['cpu'] },
  ]);

  expect([...visitor.answered].sort()).toEqual(Object.keys(PATHS).sort());
});

test('a large reply is compressed for those who take that', async () => {
  const { server } = await startConversation({ workers: [] });
  const encodingOf = async (path, accepted) => {
    const reply = await fetch(server.url + path, { headers: { 'accept-encoding': accepted } });
    return [reply.headers.get('content-encoding'), (await reply.text()).length > 8192];
  };
  for (const path of ['/manual', '/assets/app.js']) expect(await encodingOf(path, 'gzip')).toEqual(['gzip', true]);
  for (const accepted of ['identity', 'gzip;q=0']) expect(await encodingOf('/manual', accepted)).toEqual([null, true]);
  expect(await encodingOf('/api/v1/queue', 'gzip')).toEqual([null, false]);
});
