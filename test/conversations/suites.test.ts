import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseConfig } from '@perfbot/config';
import { expect, onTestFinished, test } from 'vitest';
import { downloadReport, linkTo } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { command, library, QUICK, QUICK_RESULT } from '../support/sample-library.js';
import { CONFIG, GROWN, sizeSuites, withSuites } from '../support/size-suites.js';

const as = 'maintainer';

test('each suite and target is a job, which help, status and cancel name, and a broken one is refused alone', async () => {
  const suites = {
    size: { description: 'Bytes for @everyone', params: { LEVEL: 6 }, on: { phrase: 'test size perf' } },
    start: { targets: ['arm', 'genoa'] },
    broken: { timout: '1h' },
    lost: { targets: 'interl' },
  };
  const talk = await startConversation({
    files: withSuites(suites, { default: ['size', 'start', 'broken'] }),
    workers: [],
    server: { declaredTargets: [['arm64'], ['intel']], jobsPerUser: 5 },
  });
  const { pull } = await talk.openPull({ files: { [CONFIG]: 'suites: {}' } });
  const say = (words) => pull.comment({ as, body: `@perfbot ${words}` });

  await say('help');
  await talk.expectComment(
    pull,
    '`size` (default): Bytes for `@everyone`',
    '`LEVEL=6`',
    '`test size perf`',
    '- `lost`\n',
    /`broken` can't run.*timout/,
  );
  await say('');
  await talk.expectStatus(
    pull,
    /--- \|\n\| `size` \| any worker \|.*\n\| `start` \| `arm64` \|.*\n\n/,
    /suites\.broken\.timout: unknown key/,
    'serves `-genoa`',
  );
  await say('-suite SIZE,start -intel -arm');
  await talk.expectComment(pull, 'You have 2, and this would add 4');
  await say('-suite SIZE,lost');
  await talk.expectStatus(pull, /--- \|\n\| `size` \|.*\n\n/, /`suites.lost.targets`.*`interl` is not a target/);
  await say('cancel -suite Size');
  await talk.expectComment(pull, 'Cancelled 2 jobs');
  await say('status');
  await talk.expectComment(pull, '1 queued', '| 1, `start` on [PR 1]');

  for (const [words, reply] of [
    ['-suite sise', 'Did you mean size?'],
    ['-suite size -param LEVLE=1', 'no parameter named LEVLE'],
    ['-suite size --disasm', 'no C# snippet and no `benchmarkdotnet` suite'],
    ['-suite broken', /timout[\s\S]*Nothing was run/],
  ]) {
    await say(words);
    await talk.expectComment(pull, reply);
  }
  await talk.expectChecks('size: cancelled', 'size: cancelled', 'start on arm64: queued');
});

test('a suite runs beside a snippet, with its parameters, on one commit of a private source', async () => {
  const benchmarks = [
    { name: 'all', size: 'index.js' },
    { name: 'fetched', size: 'benches/data.txt' },
  ];
  const size = { params: { LEVEL: 6 }, source: { repository: '../benches' }, benchmarks };
  const talk = await startConversation({ files: withSuites({ size }), isPrivate: true, workers: [] });
  const files = { 'data.txt': '12345', [CONFIG]: 'source-for: ../widgets' };
  const source = await talk.createRepository('acme/benches', { private: true, files });
  const pinned = await source.resolve('main');
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as, body: command('-suite size -param level=9', QUICK) });
  await talk.expectStatus(pull, /\| the snippet \|.*\n\| `size` \|/);
  await source.commit({ as, files: { 'data.txt': 'longer than before' } });

  await talk.startWorker();
  await talk.expectComment(pull, QUICK_RESULT);
  const result = await talk.expectComment(pull, '`size`', '`all`', 'cc @maintainer');
  expect(await downloadReport(result, talk.withToken())).toMatchObject({
    suite: { name: 'size', params: { LEVEL: '9' }, source: { commit: pinned } },
    comparisons: [
      { results: expect.arrayContaining([expect.objectContaining({ name: 'fetched', base: 5, head: 5 })]) },
    ],
  });
  const zip = await fetch(linkTo('artifacts.zip', result), { method: 'HEAD', ...talk.withToken() });
  expect(zip.headers.get('content-disposition')).toContain('perfbot-1-size.zip');

  const [check] = await talk.expectChecks('size (custom): neutral');
  await talk.repository.rerunCheck({ as, id: check.id, action: 'rerun' });
  expect((await downloadReport(await talk.expectComment(pull, '`all`'), talk.withToken())).suite).toMatchObject({
    params: { LEVEL: '9' },
    source: { commit: pinned },
  });
});

test("a private source is out of reach of a public repository, and of another owner's", async () => {
  const from = (repository, ref = undefined) => ({ source: { repository, ref } });
  const files = withSuites({
    secret: from('acme/secret'),
    absent: from('acme/absent'),
    open: from('other/open.git'),
    stale: from('other/open', 'gone'),
  });
  const talk = await startConversation({ files, workers: [], server: { owners: ['*'] } });
  talk.github.addOrganization('other');
  await talk.createRepository('acme/secret', {
    private: true,
    files: { [CONFIG]: 'source-for: [acme/widgets, other/closed]' },
  });
  await talk.createRepository('other/open', { installed: false });
  const foreign = await talk.createRepository('other/closed', { files, private: true });

  for (const repository of [talk.repository, foreign]) {
    const issue = await repository.openIssue({ as, title: 'How large?', body: '@perfbot' });
    await talk.expectStatus(
      issue,
      /--- \|\n\| `open` \|.*\n\n/,
      '`acme/secret` is not a repository that I may read',
      '`acme/absent` is not a repository that I may read',
      '`other/open` has no `gone`',
    );
  }
});

test("-config tries a commit's configuration, for people with write access only", async () => {
  const talk = await startConversation({ server: { allow: ['contributor'] } });
  const { pull } = await talk.openPull({ files: withSuites({ fresh: {} }) });
  const body = `@perfbot -config ${pull.headSha.slice(0, 8)}`;
  await pull.comment({ as, body: `@perfbot -config ${await talk.repository.resolve('main')}` });
  await talk.expectComment(pull, 'has no `.github/perfbot.yml`');
  await pull.comment({ as, body: '@perfbot' });
  await talk.expectComment(pull, 'Nothing was run. There are other suites', ` @perfbot -config ${pull.headSha}\n`);
  await talk.repository.commit({ as, files: withSuites({ old: {} }) });
  await pull.comment({ as, body: '@perfbot -suite fresh' });
  const hint = await talk.expectComment(pull, "The suite `fresh` is only on the pull request's branch");
  expect(hint.body).toContain(` @perfbot -suite fresh -config ${pull.headSha}\n`);
  expect(hint.body).not.toContain('no suite');
  await pull.comment({ as, body: '@perfbot -suite absent' });
  expect((await talk.expectComment(pull, 'There is no suite named absent')).body).not.toContain('-config');
  await pull.comment({ as, body });
  await talk.expectStatus(pull, '`fresh`');
  await talk.expectComment(pull, 'artifacts.zip', new RegExp(`The configuration is .*${pull.headSha}`));

  const [check] = await talk.expectChecks('fresh (custom): success');
  await pull.comment({ as: 'contributor', body });
  await pull.comment({ as: 'contributor', body: '@perfbot rerun' });
  // GitHub shows the button to people with write access, which can be taken away.
  talk.repository.setPermission('contributor', 'write');
  talk.github.holdDeliveries();
  await talk.repository.rerunCheck({ as: 'contributor', id: check.id });
  talk.repository.setPermission('contributor', 'read');
  await talk.github.releaseDeliveries();
  for (let count = 0; count < 3; count++) await talk.expectComment(pull, '`-config` takes write access');
});

test("the operator's file takes the place of the repository's, and is read afresh", async () => {
  const configDir = await mkdtemp(join(tmpdir(), 'perfbot-held-'));
  onTestFinished(() => rm(configDir, { recursive: true, force: true }));
  const talk = await startConversation({ files: withSuites({ own: {} }), workers: [], server: { configDir } });
  const { pull } = await talk.openPull();
  const file = join(configDir, 'ACME', 'Widgets.yml');
  await mkdir(join(configDir, 'ACME'));

  await writeFile(file, '\ufeff# Held\r\nlayout: wide\r\n');
  await pull.comment({ as, body: '@perfbot' });
  const { body } = await talk.expectComment(pull, "my operator's file", 'ACME/Widgets.yml, line 2');
  expect(body).not.toMatch(/\.github|perfbot-held/);

  await writeFile(file, sizeSuites({ held: { on: { phrase: 'weigh it' } } }));
  await pull.comment({ as, body: 'Weigh it' });
  await talk.expectStatus(pull, '| `held` |');
  await pull.comment({ as, body: `@perfbot -config ${pull.headSha}` });
  await talk.expectComment(pull, "can't replace my operator's file");

  await rm(file);
  await pull.comment({ as, body: '@perfbot' });
  await talk.expectStatus(pull, '| `own` |');

  await talk.expectSilence();
  await talk.stopServer();
  await rm(configDir, { recursive: true });
  await expect(talk.startServer()).rejects.toThrow("Can't read the folder of configurations");
});

test("with no suites, the head's benchmarks are found, also past the end of GitHub's listing", async () => {
  const padding = Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`docs/${number}.md`, '']));
  const talk = await startConversation({ files: { ...library(), ...padding }, workers: [], github: { treeLimit: 6 } });
  const bench = "import { bench } from 'vitest';\nimport { work } from '../index.js';\nbench('work', () => work());\n";
  const { pull: timing } = await talk.openPull({ files: { 'bench/@all `x`.js': 'console.time();' } });
  await timing.comment({ as, body: '@perfbot' });
  const { body } = await talk.expectComment(timing, 'nothing to run', "``bench/@all `x`.js`` can't be run in slices");
  expect(parseConfig(/^suites: \{.*/m.exec(body)[0]).suites[0].benchmarks[0].run).toBe("node 'bench/@all `x`.js'");

  const { pull } = await talk.openPull({ files: { 'test/work.bench.js': bench } });
  await pull.comment({ as, body: '@perfbot --filter work' });
  const status = await talk.expectStatus(pull, 'benchmarks that I found');
  expect(status.current().body).not.toContain('searched only some');
  await talk.startWorker();
  await talk.expectComment(pull, /\| `.*work`( <sup>[^<]*<\/sup>)? *\|/, 'artifacts.zip');
});
