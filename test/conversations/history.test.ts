import { expect, test } from 'vitest';
import { startConversation, WORKER_TOKEN } from '../support/conversation.js';
import { sized, watchHistory } from '../support/history.js';
import { perfbot } from '../support/processes.js';
import { command, library } from '../support/sample-library.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';

const as = 'maintainer';

test("history keeps git's order through a backlog, a changed benchmark and a backfill, and files nothing unasked", async () => {
  const benchmarks = { name: 'all', size: ['index.js', 'bench.txt'] };
  const config = sizeSuites({ size: { on: { push: true, pull_request: true }, files: 'bench.txt', benchmarks } });
  const talk = await startConversation({ files: { ...sized(990), ...sized(10, 'bench.txt') }, workers: [] });
  const { repository, github } = talk;
  const history = watchHistory(talk);
  const old = await repository.resolve('main');
  const older = await repository.commit({ as, files: sized(890) });
  const start = await repository.commit({ as, files: sized(990) });
  await talk.expectSilence();
  const first = await repository.commit({ as, files: { [CONFIG]: config } });
  await talk.expectSilence();

  const [one, two, marked, grown] = await history.prepare(sized(991), sized(992), sized(510, 'bench.txt'), sized(1292));
  github.holdDeliveries();
  for (const to of [one, two]) await repository.push({ as, branch: 'main', to });
  await github.releaseDeliveries({ order: 'newest-first' });
  await talk.expectSilence();
  const checks = await talk.expectChecks('size (push): skipped', 'size (push): skipped', 'size (push): queued');
  expect(checks.map(({ commit }) => commit)).toEqual([first, one, two]);

  await talk.startWorker();
  await history.atRest();
  await talk.openPull({ files: { 'README.md': 'Kept apart' } });
  await history.push(marked);
  expect(history.jobs().filter(({ origin }) => origin === 'bisect')).toEqual([]);
  await history.push(grown);
  expect(history.bases('push')).toEqual([start, start, marked]);
  expect(history.store.history.marks(history.series()[0].groupId)).toMatchObject([
    { commit: marked, changed: ['benchmark'] },
  ]);
  expect(history.store.findings.openRegressions(repository.id)).toMatchObject([
    { headCommit: grown, doubt: null, issueNumber: null },
  ]);

  const backfill = async (range, flags = [], PERFBOT_WEBHOOK_SECRET = github.app.webhookSecret) => {
    const env = { PATH: process.env.PATH, PERFBOT_SERVER_URL: talk.server.url, PERFBOT_WEBHOOK_SECRET };
    const args = ['history', 'backfill', range, '--repo', 'acme/widgets', ...flags];
    const { status, stdout, stderr } = await perfbot(args, env);
    return `${status} ${stdout}${stderr}`;
  };
  const past = `${old}...${start}`;
  expect(await backfill(old)).toMatch('2 Expected a range');
  expect(await backfill(past, [], WORKER_TOKEN)).toMatch('2 PERFBOT_WEBHOOK_SECRET');
  expect(await backfill(`${old}..change-1`)).toMatch(/^2 .*not among the first parents of main/);
  expect(await backfill(past, ['--suite', 'sise'])).toMatch(/^2 .*size/);
  expect(await backfill(past)).toMatch('0 Queued 2 jobs for 3 commits');
  expect(await backfill(past)).toMatch('0 Nothing to queue');
  await history.atRest();
  expect(history.series()).toMatchObject([{ branch: 'main', suite: 'size', machine: `linux_${process.arch}` }]);
  expect(history.points()).toEqual([
    [old, 1000],
    [older, 900],
    [start, 1000],
    [two, 1002],
    [marked, 1502],
    [grown, 1802],
  ]);
  expect(history.store.findings.ofRepository(repository.id)).toHaveLength(1);
}, 300_000);

test("history goes on past a commit that pins a toolchain which can't be had", async () => {
  const talk = await startConversation({
    files: { [CONFIG]: sizeSuites({ size: { on: { push: true } } }), ...sized(100) },
  });
  const history = watchHistory(talk);
  const start = await talk.repository.resolve('main');
  const [pinned, next] = await history.prepare({ '.nvmrc': '99' }, sized(101));
  await history.push(pinned);
  await history.push(next);
  expect([history.bases('push'), history.points().at(-1)]).toEqual([
    [start, pinned],
    [next, 101],
  ]);
}, 300_000);

test('bisect finds both causes in a range, says why one stays a range, and can be cancelled', async () => {
  const config = sizeSuites({ size: { build: 'test ! -s broken' } });
  const talk = await startConversation({
    files: { [CONFIG]: config, ...sized(100) },
    workers: [],
    server: { runsPerUserPerDay: 4 },
  });
  const { repository } = talk;
  const history = watchHistory(talk);
  const root = await repository.resolve('main');
  const [one, broken, three] = await history.prepare(sized(200), { broken: 'yes' }, { broken: '', ...sized(250) });
  const issue = await repository.openIssue({ as, title: 'Larger', body: `@perfbot bisect -commits ${root}...work` });
  await talk.expectComment(issue, 'Bisecting 3 commits');
  await issue.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(issue, 'Cancelled 1 job');

  await talk.startWorker();
  await issue.comment({ as, body: '@perfbot rerun' });
  await talk.expectComment(issue, 'Bisecting 3 commits');
  await talk.expectComment(
    issue,
    `Caused by [\`${one.slice(0, 7)}`,
    '| 100 B | 200 B | 2.00 | worse |',
    new RegExp(`Among the 2 commits of .*${one}...${three}.*don't build`),
    new RegExp(`Skipped.*${broken}`),
    'cc @maintainer',
  );
  await issue.comment({ as, body: `@perfbot bisect -commits ${one},${broken}` });
  await talk.expectComment(issue, 'Bisecting 1 commit,');
  await talk.expectComment(issue, 'Both ends', `On [\`${broken.slice(0, 7)}`);
  expect([history.series(), repository.checkRuns()]).toEqual([[], []]);
}, 300_000);

test('bisect takes a snippet', async () => {
  const talk = await startConversation({ workers: [{ limits: { benchmarkSeconds: 20 } }] });
  const [slow] = await watchHistory(talk).prepare(library({ rounds: 4 }));
  const issue = await talk.repository.openIssue({ as, title: 'Slower', body: command('bisect -commits main...work') });
  await talk.expectComment(issue, 'Bisecting 1 commit,');
  await talk.expectComment(
    issue,
    '**Bisection of the snippet**',
    `Caused by [\`${slow.slice(0, 7)}`,
    /`work` .* worse/,
  );
}, 300_000);
