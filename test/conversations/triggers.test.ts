import { expect, onTestFinished, test, vi } from 'vitest';
import { nextSecond, startConversation } from '../support/conversation.js';
import { CONFIG, commitsIn, GROWN, sizeSuites, withSuites } from '../support/size-suites.js';

const as = 'maintainer';

test('a phrase is a command, with its rules of access, and ordinary talk costs no request', async () => {
  const talk = await startConversation({
    files: withSuites({ linker: { on: { phrase: 'test linker perf' } } }),
    workers: [],
  });
  const fork = await talk.repository.fork({ as: 'contributor' });
  const { pull, branch } = await talk.openPull({ as: 'contributor', fork });
  await talk.expectSilence();
  const requests = [];
  const stop = talk.github.observe((seen) => seen.kind === 'api' && requests.push(seen.request.path));
  for (const body of ['Should we test linker perf?', '> test linker perf']) await pull.comment({ as, body });
  await talk.expectSilence();
  stop();
  expect(requests.filter((path) => path.startsWith('/repos'))).toEqual([]);

  await pull.comment({ as: 'stranger', body: 'test linker perf' });
  await talk.expectComment(pull, "you can't give me commands");
  await nextSecond();
  await pull.comment({ as, body: 'Looks fine.\nTest linker-perf, please.' });
  await talk.expectStatus(pull, '| `linker` |', pull.headSha);

  talk.github.holdDeliveries();
  await pull.comment({ as, body: '@perfbot test linker perf' });
  await fork.commit({ as: 'contributor', branch, files: GROWN });
  await talk.github.releaseDeliveries();
  await talk.expectComment(pull, 'Nothing was run', `@perfbot -at ${pull.headSha} -suite linker`);

  await talk.repository.commit({ as, files: { [CONFIG]: sizeSuites({ linker: { on: { phrase: 'weigh it' } } }) } });
  await pull.comment({ as, body: 'test linker perf' });
  await pull.comment({ as, body: `weigh it -at ${pull.headSha}` });
  await talk.expectStatus(pull, pull.headSha);

  // When the phrases can't be had, talk still gets no answer.
  await talk.stopServer();
  talk.github.failNext({ path: /\/contents\//, status: 403, times: 99 });
  await talk.startServer();
  await pull.comment({ as, body: 'Thanks!' });
});

test("a pull request's automatic run follows its paths, base, head and state, and a fork's has none", async () => {
  const files = withSuites({
    size: { on: { pull_request: { paths: ['*.js', 'zone'], branches: 'main' } } },
    asked: {},
  });
  const talk = await startConversation({ files, workers: [] });
  const { repository, github } = talk;
  await repository.push({ as, branch: 'old', to: 'main' });
  await talk.openPull({ files: { 'README.md': 'Words' } });
  await talk.openPull({ base: 'old' });
  await talk.openPull({ fork: await repository.fork({ as }) });
  await talk.expectSilence();

  const { pull, branch } = await talk.openPull();
  const [first] = await talk.expectChecks('size: queued');
  expect(commitsIn(first)).toEqual([await repository.resolve('main'), pull.headSha]);
  await github.redeliver(github.deliveries().findLast(({ action }) => action === 'opened').guid);

  github.holdDeliveries();
  await repository.commit({ as, branch, files: GROWN });
  const latest = await repository.commit({ as, branch, files: { 'README.md': 'More' } });
  await github.releaseDeliveries({ order: 'newest-first' });
  await talk.expectSilence();
  const [superseded, second] = await talk.expectChecks('size: skipped', 'size: queued');
  expect([superseded.id, second.commit]).toEqual([first.id, latest]);

  await pull.close({ as });
  await talk.expectChecks('size: cancelled');
  await pull.reopen({ as });
  await talk.expectChecks('size: queued');
  await pull.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(pull, 'Cancelled 1 job');
  await talk.expectChecks('size: cancelled');

  // GitHub's comparison lists the first 300.
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`docs/${index}.md`, '']));
  await talk.openPull({ files: many });
  const { pull: large } = await talk.openPull({ files: { ...many, 'zone/last.txt': '' } });
  await talk.expectSilence();
  expect(await talk.expectChecks('size: queued')).toMatchObject([{ commit: large.headSha }]);
});

test("a workflow's forms choose pushes and pull requests", async () => {
  const files = withSuites({
    listed: { on: ['pull_request'] },
    code: { on: { push: { 'branches-ignore': ['wip/**'], 'paths-ignore': ['**.md'] } } },
  });
  const talk = await startConversation({ files, workers: [] });
  await talk.repository.commit({ as, branch: 'wip/one', files: GROWN });
  await talk.repository.commit({ as, branch: 'next', files: { 'docs/deep/a.md': 'Words' } });
  const tip = await talk.repository.commit({ as, branch: 'next', files: GROWN });
  await talk.expectSilence();
  expect(await talk.expectChecks('code (push): queued')).toMatchObject([{ commit: tip }]);
  await talk.openPull({ files: { 'README.md': 'Words' } });
  await talk.expectChecks('code (push): queued', 'listed: queued');
});

test('a push is compared with its anchor, which a new branch takes from its first parent', async () => {
  const files = withSuites({
    rolling: { on: { push: { paths: 'index.js' } } },
    release: { on: { push: { branches: 'release/*' } } },
  });
  const talk = await startConversation({ files, workers: [] });
  const { repository } = talk;
  const root = await repository.resolve('main');
  const one = await repository.commit({ as, branch: 'work', files: GROWN });
  const two = await repository.commit({ as, branch: 'work', files: { 'README.md': 'Two' } });
  await repository.push({ as, branch: 'main', to: two });
  await repository.commit({ as, files: { 'README.md': 'Three' } });
  await talk.expectSilence();
  const forced = await repository.commit({ as, from: one, force: true, files: { 'index.js': '' } });
  await repository.push({ as, branch: 'release/1', to: two });
  await repository.deleteBranch({ as, branch: 'release/1' });
  await talk.expectSilence();

  const checks = await talk.expectChecks('rolling (push): skipped', 'rolling (push): queued', 'release (push): queued');
  expect(checks[0].commit).toBe(two);
  expect(checks.slice(1).map(commitsIn)).toEqual([
    [root, forced],
    [one, two],
  ]);
  const issue = await repository.openIssue({ as, title: 'Busy?', body: '@perfbot status' });
  await talk.expectComment(issue, '`release` on `release/1` for a push');

  // A person's job goes first, though it came last.
  await issue.comment({ as, body: '@perfbot -suite rolling' });
  await talk.expectStatus(issue);
  await talk.startWorker();
  await talk.expectComment(issue, 'artifacts.zip');
  await talk.expectChecks('rolling (push): success', 'release (push): success', 'rolling (custom): success');
  expect(talk.github.deliveries().filter(({ action }) => action === 'completed')[1].body).toContain('(custom)');
});

test('a schedule is learned with no comment, and fires once however long the server was away', async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: new Date('2030-01-01T12:00:00Z') });
  onTestFinished(() => vi.useRealTimers());
  const files = withSuites({ nightly: { on: { schedule: '0 3 * * *' } } });
  const talk = await startConversation({ files, server: null });
  const { repository } = talk;
  const parent = await repository.resolve('main');
  const first = await repository.commit({ as, files: { 'README.md': 'One' } });
  const later = await talk.createRepository('acme/later', { files, installed: false });
  // Its push would be asked for again, and would tell of the repository.
  vi.setSystemTime('2030-01-01T13:00:00Z');
  await talk.startServer();
  await vi.waitFor(() => expect(talk.schedulesDueBy('2030-01-02T03:00:00Z')).toEqual([repository.id]), 20_000);
  expect(talk.schedulesDueBy('2030-01-02T02:59:00Z')).toEqual([]);

  await talk.stopServer();
  vi.setSystemTime('2030-01-05T12:00:00Z');
  await talk.startServer();
  expect((await talk.expectChecks('nightly (schedule): queued')).map(commitsIn)).toEqual([[parent, first]]);
  await talk.stopServer();
  await talk.startServer();
  const worker = await talk.startWorker();
  await talk.expectChecks('nightly (schedule): success');
  await worker.close();

  vi.setSystemTime('2030-01-06T03:00:01Z');
  await vi.waitFor(() => expect(talk.schedulesDueBy(Date.now())).toEqual([]), 20_000);
  await repository.commit({ as, files: GROWN });
  const tip = await repository.commit({ as, files: { 'README.md': 'Three' } });
  later.setInstalled(true);
  await vi.waitFor(() => expect(talk.schedulesDueBy('2030-01-07T03:00:00Z')).toHaveLength(2), 20_000);
  await talk.expectChecks();

  vi.setSystemTime('2030-01-07T03:00:01Z');
  const checks = await talk.expectChecks('nightly (schedule): queued', 'nightly (schedule): queued');
  expect(checks.map(commitsIn)).toEqual([[parent, tip], [await later.resolve('main')]]);
});
