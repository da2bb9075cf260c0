// Nothing that a repository or a comment holds keeps the server from answering. `--reporter=verbose` shows the times.

import { execFileSync, fork } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPlayground } from '@perfbot/playground';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { appSettings } from '../support/app-settings.mjs';

/** The aim is 100 ms. On the main thread, these inputs take from seconds to hours. */
const MOST_MS = 600;
const as = 'acme';
const CONFIG = '.github/perfbot.yml';
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const suites = (count, keys) =>
  `suites:\n${times(count, (i) => ` s${i}: {benchmarks: {name: a, run: x}${keys(i)}}\n`)}`;

describe.runIf(existsSync('/proc/thread-self/schedstat'))('the server goes on answering', () => {
  let [dir, github, server, webhookUrl, count] = [null, null, null, null, 0];

  beforeAll(async () => {
    dir = await mkdtemp(join(tmpdir(), 'perfbot-stalls-'));
    github = await startPlayground({ dataDir: dir });
    github.addUser(as);
    const options = {
      dataDir: join(dir, 'server'),
      forges: [appSettings(github, [as])],
      workerToken: 'the-token-of-no-worker',
      port: 0,
      writesPerMinute: 100_000,
      writesPerHour: 100_000,
    };
    server = fork(join(import.meta.dirname, '../support/watched-server.mjs'), [JSON.stringify(options)], {
      execArgv: [],
    });
    [webhookUrl] = await once(server, 'message');
    github.setWebhookUrl(webhookUrl);
    await replyTo(await repositoryWith({}), '@perfbot help');
    await longestStall();
  });

  afterAll(async () => {
    server?.disconnect();
    if (server) await once(server, 'exit');
    await github?.close();
    await rm(dir, { recursive: true, force: true });
  });

  const repositoryWith = (options) => github.createRepository(`acme/r${++count}`, options);

  async function replyTo(repository, body) {
    const issue = await repository.openIssue({ as, title: 'A command', body });
    return (await github.waitFor(() => issue.comments()[0], { timeoutMs: 90_000 })).body;
  }

  async function longestStall() {
    server.send('');
    return (await once(server, 'message'))[0];
  }

  async function expectNoStall({ annotate }) {
    const ms = await longestStall();
    await annotate(`The longest stall was ${ms.toFixed(0)} ms`);
    expect(ms).toBeLessThan(MOST_MS);
  }

  test.for([
    ['many keys', times(24_000, (i) => `k${i}: 1\n`), '@perfbot', 'unknown key'],
    ['many broken suites', `suites:\n${times(22_000, (i) => ` s${i}: 1\n`)}`, '@perfbot', 'expected keys'],
    ['many suites', suites(5500, () => ''), '@perfbot', 'the limit is 50 jobs'],
    ['deep nesting', '['.repeat(250_000), '@perfbot', 'nesting is too deep'],
    ['many aliases', `a: &a 1\nb: [${'*a,'.repeat(80_000)}]`, '@perfbot', 'too many aliases'],
    ['many schedules', suites(3000, (i) => `, on: {schedule: ${i % 60} ${i % 23} * * *}`), '@perfbot help', 's0'],
    ['many phrases', suites(3000, (i) => `, on: {phrase: test perf ${i}}`), 'test perf 77 -interl', 'Did you mean'],
    ['deep Markdown', '', `${'> - `<a '.repeat(8000)}\n\n@perfbot help`, /./],
  ])('with %s', async ([, config, comment, reply], context) => {
    expect(await replyTo(await repositoryWith({ files: { [CONFIG]: config } }), comment)).toMatch(reply);
    await expectNoStall(context);
  });

  test('with a glob that would take hours, whose suite then runs', async (context) => {
    const config = suites(1, () => `, on: {push: {paths: '${'*a'.repeat(12)}*b'}}`);
    const repository = await repositoryWith({ files: { [CONFIG]: config } });
    await repository.commit({ as, files: { ['a'.repeat(100)]: '' } });
    await github.waitFor(() => repository.checkRuns().length > 0, { timeoutMs: 60_000 });
    await expectNoStall(context);
  });

  test('with the largest webhook', async (context) => {
    const added = Array.from({ length: 500 }, (_, index) => `src/folder/file-${index}.js`);
    const body = JSON.stringify({ ref: 'refs/tags/a', commits: Array(2048).fill({ added }) });
    expect(body.length).toBeGreaterThan(24e6);
    const signature = `sha256=${createHmac('sha256', github.app.webhookSecret).update(body).digest('hex')}`;
    const headers = { 'x-github-event': 'push', 'x-github-delivery': 'large', 'x-hub-signature-256': signature };
    expect((await fetch(webhookUrl, { method: 'POST', body, headers })).status).toBe(202);
    await replyTo(await repositoryWith({}), '@perfbot help');
    await expectNoStall(context);
  });

  test('while it looks for benchmarks among 90,000 files', async (context) => {
    const source = "import { bench } from 'vitest';\nbench('a', () => {});\n";
    const files = times(90_000, (i) => `M 100644 :1 packages/p${i % 300}/bench/case-${i}.bench.js\n`);
    const input = `blob\nmark :1\ndata ${source.length}\n${source}\ncommit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n${files}`;
    const importFrom = join(dir, 'large');
    execFileSync('git', ['init', '--quiet', '--initial-branch=main', importFrom]);
    execFileSync('git', ['fast-import', '--quiet'], { cwd: importFrom, input });
    // Only a suite that was found can lack a worker.
    expect(await replyTo(await repositoryWith({ importFrom }), '@perfbot -arm')).toMatch(/worker|target/);
    await expectNoStall(context);
  });

  // These come last, since their check runs keep the server busy for long.
  test('with pushes that start and supersede several batches of suites of a large file', async (context) => {
    const config = suites(110, () => `, on: push, description: ${'x'.repeat(2150)}`);
    const repository = await repositoryWith({ files: { [CONFIG]: config } });
    await repository.commit({ as, files: { 'a.txt': '' } });
    await repository.commit({ as, files: { 'b.txt': '' } });
    await github.waitFor(() => repository.checkRuns().some(({ conclusion }) => conclusion), { timeoutMs: 60_000 });
    await expectNoStall(context);
  });

  test("with a pull request's hundreds of suites, which a command cancels", async (context) => {
    const config = suites(480, () => `, on: pull_request, description: ${'x'.repeat(440)}`);
    const repository = await repositoryWith({ files: { [CONFIG]: config } });
    await repository.commit({ as, branch: 'change', files: { 'a.txt': '' } });
    const pull = await repository.openPull({ as, head: 'change', title: 'A change' });
    await github.waitFor(() => repository.checkRuns().length > 0, { timeoutMs: 60_000 });
    await pull.comment({ as, body: '@perfbot cancel' });
    await github.waitFor(() => repository.checkRuns().some(({ conclusion }) => conclusion), { timeoutMs: 60_000 });
    await expectNoStall(context);
  });
});
