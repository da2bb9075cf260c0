// The steps that run no code, called in this process against the playground.
import { parseComment } from '@perfbot/command';
import { marked } from 'marked';
import { afterEach, expect, test, vi } from 'vitest';
import { chooseSandbox } from '../../apps/action/src/measuring/choose-sandbox.js';
import { STARTED } from '../../apps/action/src/planning/last-command.js';
import { planComment } from '../../apps/action/src/planning/plan-comment.js';
import { planEvent } from '../../apps/action/src/planning/plan-event.js';
import { createPlanner } from '../../apps/action/src/planning/planner.js';
import { postOnce } from '../../apps/action/src/post.js';
import { fileIssue } from '../../apps/action/src/reporting/file-issue.js';
import { regressionsOf } from '../../apps/action/src/reporting/regressions.js';
import { reportPull } from '../../apps/action/src/reporting/report-pull.js';
import { resultText } from '../../apps/action/src/reporting/result-text.js';
import { checkMeasurement } from '../../apps/action/src/reporting/results.js';
import { github, WorkflowClient } from '../../packages/forge/src/github/index.js';
import { reportSaying } from '../../packages/report/samples/hostile.js';
import { reportOf, timed } from '../../packages/report/samples/reports.js';
import { freePort } from '../faults/service.mjs';
import { setScene } from '../playground/scene.js';
import { command, library } from '../support/sample-library.js';
import { engine, hasEngine } from '../support/services.js';
import { withSuites } from '../support/size-suites.js';
import { WRITES } from './scene.js';

const INPUTS = { name: 'perfbot', shards: 1, runners: 'linux_x64: ubuntu-latest\nlinux_arm64_big: our-arm' };
const SHOWN = { layout: 'default', resultNotes: [] };

afterEach(() => void vi.restoreAllMocks());

async function stepScene(files = library()) {
  const scene = await setScene({ files });
  const { playground, repo, hooks } = scene;
  const { signal } = new AbortController();
  const where = { apiUrl: playground.apiUrl, fullName: repo.fullName, token: repo.createJobToken(WRITES) };
  const client = await WorkflowClient.open(github, where, signal);
  const env = { GITHUB_SERVER_URL: playground.url, GITHUB_REPOSITORY: repo.fullName };
  const runOf = (event) => ({
    client,
    id: 1,
    event,
    env,
    signal,
    payload: hooks.findLast(({ name }) => name.split('.')[0] === event)?.payload,
  });
  const plan = (event, step, run = runOf(event)) => step(run, createPlanner(run, INPUTS));
  const repliesIn = (thread) =>
    thread
      .comments()
      .filter(({ author }) => author === 'perfbot[bot]')
      .map(({ body }) => body);
  async function ask(thread, body, as = 'maintainer') {
    const { id } = await thread.comment({ as, body });
    return { id, plan: await plan('issue_comment', planComment), reply: repliesIn(thread).at(-1) };
  }
  return { ...scene, runOf, plan, ask, repliesIn };
}

const resultsOf = (...suites) => ({ target: [], shards: 1, parts: [{ suites, zip: null }] });
const between = (base, head, rows) => {
  const report = reportOf(rows);
  return {
    ...report,
    comparisons: [{ ...report.comparisons[0], base: { commit: base, label: 'a' }, head: { commit: head, label: 'b' } }],
  };
};

test('help, mistakes and strangers get the answers of the server, and talk gets none', async () => {
  const { openPull, ask, repliesIn } = await stepScene();
  const pull = await openPull();
  expect(await ask(pull, 'I like `@perfbot`.')).toMatchObject({ plan: null, reply: undefined });
  expect((await ask(pull, '@perfbot help')).reply).toMatch(/After my name.*`arm64` `big` \| `our-arm`/s);
  expect((await ask(pull, '@perfbot -precize')).reply).toMatch(/-precise.*Nothing was run/s);
  expect((await ask(pull, '@perfbot')).reply).toContain('There is nothing to run');
  expect(await ask(pull, command('-intel'))).toMatchObject({
    plan: null,
    reply: expect.stringContaining('No runner here serves `-intel`'),
  });
  expect((await ask(pull, command('-big'))).plan.jobs).toMatchObject([{ runner: 'our-arm', suites: [null] }]);

  const before = repliesIn(pull).length;
  for (const stranger of ['stranger', 'contributor']) expect((await ask(pull, command(), stranger)).plan).toBeNull();
  expect(repliesIn(pull)).toHaveLength(before + 1);
});

test("a fork's head that came after the comment is not run", async () => {
  const { openForkPull, plan, ask, repliesIn } = await stepScene();
  const { fork, pull } = await openForkPull();
  await pull.comment({ as: 'maintainer', body: command() });
  await fork.commit({ as: 'contributor', branch: 'patch', files: { 'late.js': '' } });
  expect(await plan('issue_comment', planComment)).toBeNull();
  expect(repliesIn(pull)).toEqual([expect.stringContaining(`-at ${pull.headSha}`)]);
  expect((await ask(pull, command(`-at ${pull.headSha}`))).plan.request.sides[1].commit).toBe(pull.headSha);
});

test('rerun repeats the last command that ran, and never a refused or an edited one', async () => {
  const { openPull, ask } = await stepScene();
  const pull = await openPull();
  const first = await ask(pull, command('-arm', 'first()'));
  await ask(pull, command('', 'strangers()'), 'stranger');
  await ask(pull, '@perfbot rerun -precise');
  const { plan, reply } = await ask(pull, '@perfbot rerun');
  expect(reply).toContain(`It repeats [this command](${pull.comments()[0].url}), as changed by [this rerun]`);
  expect(plan).toMatchObject({
    request: { snippet: { code: expect.stringContaining('first()') }, precise: true },
    jobs: [{ target: ['arm64'] }],
  });

  // GitHub's times have a grain of one second.
  await vi.waitUntil(() => Date.now() - pull.comments()[0].createdAt > 1000, { timeout: 5000 });
  await pull.editComment({ as: 'maintainer', id: first.id, body: command('', 'second()') });
  expect(await ask(pull, '@perfbot rerun')).toMatchObject({
    plan: null,
    reply: expect.stringContaining('has changed'),
  });
});

test('rerun is not misled by a marker that another workflow repeated for a stranger', async () => {
  const { openPull, ask, runOf } = await stepScene();
  const pull = await openPull();
  await ask(pull, command(), 'stranger');
  const { client, payload } = runOf('issue_comment');
  await postOnce(client.writer, pull.number, 'You wrote:', payload.comment.html_url, STARTED);
  expect(await ask(pull, '@perfbot rerun')).toMatchObject({
    plan: null,
    reply: expect.stringContaining("can't give me commands. Post it"),
  });
});

test('a broken suite and an unserved one are named beside those that run', async () => {
  const on = { on: 'pull_request' };
  const { openPull, plan } = await stepScene(
    withSuites({ sound: on, typo: { ...on, benchmark: [] }, far: { ...on, targets: ['intel'], 'fail-on': 'worse' } }),
  );
  await openPull();
  expect(await plan('pull_request', planEvent)).toMatchObject({
    resultNotes: [expect.stringContaining('`typo`'), expect.stringContaining('-intel')],
    leftOut: [{ failsOnWorse: true }, { failsOnWorse: false }],
  });
});

test("suites that name the event run by their filters, and a forced push isn't measured", async () => {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const on = (paths) => ({ on: { pull_request: { paths } } });
  const { repo, openPull, plan } = await stepScene(
    withSuites({ code: on(['src/**']), docs: on(['docs/**']), manual: {} }),
  );
  const namesOf = ({ jobs }) => jobs.flatMap(({ suites }) => suites.map(({ request }) => request.name));
  await openPull();
  expect(namesOf(await plan('pull_request', planEvent))).toEqual(['code']);
  await repo.commit({ as: 'maintainer', files: { a: '' } });
  expect(namesOf(await plan('push', planEvent))).toEqual(['code', 'docs', 'manual']);
  await repo.commit({ as: 'maintainer', from: 'main~1', force: true, files: { b: '' } });
  expect(await plan('push', planEvent)).toBeNull();
  await expect(plan('pull_request_target', planEvent)).rejects.toThrow('not on pull_request_target');
});

test("a pull request's comment is edited, but not by a run of an earlier head", async () => {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const { repo, playground, openPull, runOf, repliesIn } = await stepScene();
  const pull = await openPull();
  const asked = [];
  playground.observe(({ request }) => asked.push(JSON.stringify(request)));
  const old = pull.headSha;
  const post = (name, head) =>
    reportPull(
      runOf('pull_request'),
      SHOWN,
      [resultsOf({ report: reportOf([timed(name, 10, 2, 'worse')]), steps: [] })],
      { pull: pull.number, head, runUrl: repo.url },
    );
  await post('first', old);
  await repo.commit({ as: 'maintainer', branch: 'faster', files: { a: '' } });
  await post('second', pull.headSha);
  await post('late', old);
  expect(repliesIn(pull)).toEqual([expect.stringContaining('`second`')]);
  expect(asked.join(), 'GitHub lists nothing since 1970').not.toContain('1970-');
});

test("a forged report's text stays text, and it can't name the sides", async () => {
  const { repo, runOf } = await stepScene();
  const text = '\n\n@perfbot\n@stranger <img src=x> [a](https://a.example) <!-- perfbot';
  const sides = [
    { commit: text, label: 'main' },
    { commit: `${text}2`, label: 'PR' },
  ];
  const suites = checkMeasurement(
    { suites: [0, 1].map(() => ({ report: reportSaying(text), steps: [] })) },
    { sides, commits: [] },
  );
  expect(suites[0].report.comparisons).toMatchObject([{ base: { label: 'main' }, head: { label: 'PR' } }]);
  const comment = resultText(runOf('push'), SHOWN, resultsOf(...suites), { runUrl: repo.url });
  expect(comment).toContain('stranger');
  expect(parseComment(comment)).toEqual({ kind: 'none' });
  expect(marked.parse(comment).replace(/<code.*?<\/code>/gs, '')).not.toMatch(/<img|<!--|a\.example"|@stranger/);
});

test('only a regression that shows again is filed, and once however often the job is run', async () => {
  const { repo, plan, runOf } = await stepScene(withSuites({ size: {} }));
  const [before, after] = [
    await repo.resolve('main'),
    await repo.commit({ as: 'maintainer', message: 'Slow down', files: { a: '' } }),
  ];
  const planned = await plan('push', planEvent);
  const rows = (ratio) => [
    timed('real', 10, 2, 'worse'),
    timed('fluke', 10, ratio, ratio > 1 ? 'worse' : 'same'),
    timed('gain', 10, 0.5, 'better'),
  ];
  const steps = [{ base: 0, head: 1, report: between(before, after, rows(1)) }];
  const regressions = regressionsOf(planned, [resultsOf({ report: between(before, after, rows(2)), steps })]);
  expect(regressions.map(({ result }) => result.name)).toEqual(['real']);
  for (const _ of [1, 2]) await fileIssue(runOf('push'), planned, planned.cause, regressions);
  expect(repo.threads()).toMatchObject([{ body: expect.stringMatching(/by @maintainer: Slow down.*`real`/s) }]);
});

test('bisect names the commit', async () => {
  const { repo, ask, runOf } = await stepScene(withSuites({ size: {} }));
  const [before, after] = [await repo.resolve('main'), await repo.commit({ as: 'maintainer', files: { a: '' } })];
  const { plan } = await ask(
    await repo.openIssue({ as: 'maintainer', title: 'Slow' }),
    '@perfbot bisect -commits main~1...main',
  );
  expect(plan).toMatchObject({ request: { sides: [] }, range: { commits: [before, after] } });
  const steps = [{ base: 0, head: 1, report: between(before, after, [timed('real', 10, 2, 'worse')]) }];
  const suites = checkMeasurement({ suites: [{ report: null, steps }] }, { sides: [], commits: plan.range.commits });
  expect(resultText(runOf('push'), plan, resultsOf(...suites), { runUrl: repo.url })).toMatch(
    new RegExp(`Bisection of .size.*Caused by .*${after}`, 's'),
  );
});

test.skipIf(!hasEngine)(
  "a failed pull never puts a comment's code, or any on a self-hosted runner, in plain processes",
  async () => {
    vi.spyOn(console, 'log').mockReturnValue();
    async function kindFor(event, RUNNER_ENVIRONMENT) {
      const run = {
        event,
        env: { DOCKER_HOST: `unix://${engine.socket}`, RUNNER_ENVIRONMENT },
        signal: AbortSignal.timeout(60_000),
      };
      return (await chooseSandbox(run, undefined, `127.0.0.1:${await freePort()}/none`)).kind;
    }
    expect(await kindFor('pull_request', 'github-hosted')).toBe('process');
    expect(await kindFor('issue_comment', 'github-hosted')).toBe('docker');
    expect(await kindFor('pull_request', 'self-hosted')).toBe('docker');
  },
);
