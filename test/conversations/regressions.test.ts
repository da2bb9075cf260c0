import { expect, onTestFinished, test, vi } from 'vitest';
import { BOT, startConversation } from '../support/conversation.js';
import { sized, today, watchHistory } from '../support/history.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';

const as = 'maintainer';
const patiently = { timeout: 150_000, interval: 25 };

/** It does its work step by step, and says how many steps that took. */
const program = (steps: number) => `n=0\nwhile [ $n -lt ${steps} ]; do n=$((n + 1)); done\necho "took $n steps"\n`;

test('of 32 commits, the one that costs 15% gets the one issue, across a restart, and its revert closes it', async () => {
  const benchmarks = { name: 'parse', run: 'sh parse.sh', metrics: { steps: { pattern: 'took (\\d+)', exact: true } } };
  const issues = {
    labels: 'performance',
    images: true,
    architectures: {
      [process.arch]: { labels: 'this-arch' },
      [process.arch === 'x64' ? 'arm64' : 'x64']: { labels: 'other-arch' },
    },
    areas: [
      { benchmarks: 'pars*', labels: 'area-parser', mention: '@acme/parsers' },
      { benchmarks: 'print*', mention: 'stranger' },
    ],
  };
  const config = sizeSuites(
    { work: { on: { push: true }, build: 'sh -n parse.sh', benchmarks } },
    { history: { issues } },
  );
  const talk = await startConversation({ files: { [CONFIG]: config, 'parse.sh': program(1000) } });
  const { repository } = talk;
  const history = watchHistory(talk);
  const commits = [await repository.resolve('main')];
  const special = { 20: `if ${program(1000)}`, 21: program(1000) };
  const write = async (number) => {
    const files = { 'notes.txt': `${number}`, ...(special[number] && { 'parse.sh': special[number] }) };
    commits[number] = await repository.commit({ as, branch: 'work', files });
  };
  for (let number = 1; number <= 22; number++) await write(number);
  for (const number of [8, 16]) await history.push(commits[number]);

  // The third batch has the broken commit and a merged pull request. It arrives while no worker is there.
  await talk.workers[0].close();
  await repository.push({ as, branch: 'main', to: commits[22] });
  const { pull } = await talk.openPull({ as: 'colleague', files: { 'parse.sh': program(1150) } });
  const culprit = await pull.merge({ as, method: 'squash' });
  commits[24] = await repository.commit({ as, files: { 'notes.txt': '24' } });
  await talk.expectSilence();
  await talk.startWorker();
  const searchJobs = () => history.jobs().filter(({ origin }) => origin === 'bisect');
  await vi.waitFor(() => expect(searchJobs().length).toBeGreaterThan(1), patiently);
  await talk.workers[1].close();
  await talk.stopServer();
  await talk.startServer();
  await talk.startWorker();

  const issue = await talk.expectIssue(repository, `[Perf] Linux/${process.arch}: 1 Regression on ${today()}`);
  for (const part of [
    `/commit/${culprit})** from #${pull.number} by @colleague`,
    `/compare/${commits[22]}...${culprit})`,
    '| `parse`, `steps` | 1,000 | 1,150 | 1.15 | none |',
    `perfbot run --base ${commits[22]} --head ${culprit} --suite work`,
    new RegExp(`skipped \\| \\[.${commits[20].slice(0, 7)}`),
    'The newest push is 15% above',
    'cc @acme/parsers ·',
  ]) {
    expect(issue.body).toMatch(part);
  }
  expect(issue.labels).toEqual(['performance', 'this-arch', 'area-parser']);
  const links = [...issue.body.matchAll(/\]\((http[^)]+\.(?:svg|zip))\)/g)].map(([, url]) => fetch(url));
  const types = (await Promise.all(links)).map(({ headers }) => headers.get('content-type').split(';')[0]);
  expect(types).toEqual(['application/zip', 'image/svg+xml', 'image/svg+xml']);
  expect((await fetch(`${talk.server.url}/charts/${'0'.repeat(40)}.svg`)).status).toBe(404);
  await talk.expectComment(pull, `[#${issue.number}](${issue.url})`);
  const points = history.points(history.series().find(({ metric }) => metric === 'steps'));
  expect(points.slice(-3)).toEqual([
    [commits[22], 1000],
    [culprit, 1150],
    [commits[24], 1150],
  ]);

  await repository.push({ as, branch: 'work', to: commits[24], force: true });
  for (let number = 25; number <= 32; number++) await write(number);
  await history.push(commits[32]);
  expect(searchJobs().length).toBeLessThanOrEqual(8);
  expect(searchJobs().every(({ isBackground }) => isBackground)).toBe(true);
  expect(history.bases('push')).toEqual([commits[0], commits[0], commits[0], commits[24]]);
  expect(repository.checkRuns().every(({ name }) => name.endsWith('(push)'))).toBe(true);
  expect(issue.state).toBe('open');

  const revert = await repository.commit({ as, files: { 'parse.sh': program(1000) } });
  await talk.expectComment(issue, 'Recovered', revert);
  await vi.waitFor(() => expect(issue.state).toBe('closed'), patiently);
  expect(history.store.findings.openRegressions(repository.id)).toEqual([]);
}, 300_000);

test("a cause has one issue across benchmarks and targets, the cap holds the next, and a person's closing stands", async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const benchmarks = ['a', 'b'].map((name) => ({ name, size: name }));
  const suites = { size: { on: { push: true }, targets: ['one', 'two'], benchmarks } };
  const config = sizeSuites(suites, { history: { issues: { 'per-day': 1, improvements: true } } });
  const files = { [CONFIG]: config, ...sized(100, 'a'), ...sized(100, 'b') };
  const talk = await startConversation({ files, isPrivate: true, workers: [{ tags: ['one', 'two'] }] });
  const { repository } = talk;
  const history = watchHistory(talk);
  const nextDay = async () => {
    await talk.workers.at(-1).close();
    await talk.stopServer();
    vi.setSystemTime(Date.now() + 86_500_000);
    await talk.startServer();
    await talk.startWorker({ tags: ['one', 'two'] });
  };
  const filed = () => repository.threads().filter(({ author }) => author === BOT);
  const where = ['one', 'two'].map((tag) => `Linux/${process.arch}/${tag}`).join(', ');
  const day = today();

  const [both, second] = await history.prepare({ ...sized(200, 'a'), ...sized(120, 'b') }, sized(300, 'a'));
  await history.push(second);
  await vi.waitFor(() => expect(filed()[0]?.title).toMatch('4 Regressions'), patiently);
  const first = await talk.expectIssue(repository, `[Perf] ${where}: 4 Regressions on ${day}`);
  await talk.expectComment(first, 'The same cause shows in 2 more results');
  expect(first.body).toMatch(`**Caused by [\`${both.slice(0, 7)}`);
  expect(first.body).not.toMatch('.svg');
  await talk.expectSilence();

  await first.close({ as });
  await nextDay();
  const held = await talk.expectIssue(repository, `[Perf] ${where}: 2 Regressions on ${day}`);
  expect(held.body).toMatch(`**Caused by [\`${second.slice(0, 7)}`);
  await talk.expectSilence();
  expect(history.store.findings.openRegressions(repository.id)).toMatchObject([{ issueNumber: held.number }]);

  // It mends the closed issue's `b`, which is neither commented on nor filed as an improvement.
  await nextDay();
  await history.push((await history.prepare(sized(100, 'b')))[0]);
  await vi.waitFor(() => expect(history.store.findings.due()).toEqual([]), patiently);
  await talk.expectSilence();
  await history.push((await history.prepare(sized(50, 'b')))[0]);
  await vi.waitFor(() => expect(filed().at(-1).title).toMatch('2 Improvements'), patiently);
  await talk.expectComment(
    await talk.expectIssue(repository, `[Perf] ${where}: 2 Improvements on ${today()}`),
    'same cause',
  );
  expect([first.state, held.state]).toEqual(['closed', 'open']);
}, 300_000);

test('a rebase keeps the issue of the commit that it rewrites, and a forced push that drops it closes it', async () => {
  const config = sizeSuites({ size: { on: { push: true } } }, { history: { issues: true } });
  const talk = await startConversation({ files: { [CONFIG]: config, ...sized(100) } });
  const { repository } = talk;
  const history = watchHistory(talk);
  const root = await repository.resolve('main');
  const grow = { as, message: 'Grow <b>it</b> for @stranger', date: new Date('2026-01-01'), force: true, from: root };
  await repository.commit({ ...grow, files: sized(150) });
  const issue = await talk.expectIssue(repository, `[Perf] Linux/${process.arch}: 1 Regression on ${today()}`);
  expect(issue.body).toMatch('by @maintainer: Grow `<b>it</b>` for `@stranger`');

  const rewritten = await repository.commit({ ...grow, files: { ...sized(150), 'README.md': 'Words' } });
  await talk.expectComment(issue, 'rewritten the cause', rewritten);
  expect(issue.body).toMatch(`/commit/${rewritten})**`);
  await history.push(root, true);
  await talk.expectComment(issue, 'a forced push took the cause off `main`');
  await vi.waitFor(() => expect(issue.state).toBe('closed'), patiently);
  expect(history.points()).toEqual([[root, 100]]);
}, 300_000);
