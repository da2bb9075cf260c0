import { describe, expect, test, vi } from 'vitest';
import { downloadReport, downloadZip, linkTo } from '../support/artifacts.js';
import { containersUnder, imageCalled } from '../support/containers.js';
import { BOT, startConversation } from '../support/conversation.js';
import { command, library, WORK, workModule } from '../support/sample-library.js';
import { hasEngine, hasRedis } from '../support/services.js';

const REAL = { withRedis: true, sandbox: 'docker' } as const;
const BRIEF = { benchmarkSeconds: 0.05 };

describe.skipIf(!hasRedis || !hasEngine)('over Redis and containers', () => {
  test('a signed comment goes in, and a table, a log and a zip come out', async () => {
    const talk = await startConversation({ ...REAL, isPrivate: true });
    const base = await talk.repository.resolve('main');
    const { pull } = await talk.openPull();
    await talk.repository.commit({ as: 'colleague', files: { 'index.js': workModule(40) } });
    const tokenRequests = [];
    talk.github.observe((seen) => {
      if (seen.kind === 'api' && seen.request.body?.repository_ids) tokenRequests.push(seen.request.body);
    });

    const comment = await pull.comment({ as: 'maintainer', body: command(`-${process.arch}`) });
    const status = await talk.expectStatus(pull, base, pull.headSha);
    const result = await talk.expectComment(pull, /`work`.*slower/, base, pull.headSha, 'cc @maintainer');
    await status.until(/Done in/);
    await expect.poll(() => pull.reactions(comment.id), { timeout: 20_000 }).toEqual([{ user: BOT, content: 'eyes' }]);

    const zip = await downloadZip(result, talk.withToken());
    expect(Object.keys(zip)).toEqual(
      expect.arrayContaining(['report.csv', 'report.md', 'samples.csv', 'machine.json', 'reproduce.sh']),
    );
    expect(zip['snippet.js']).toBe(WORK);
    const { machine, comparisons } = JSON.parse(zip['report.json']);
    expect(machine.sandbox).toBe('docker');
    expect(comparisons).toMatchObject([
      { base: { commit: base }, head: { commit: pull.headSha }, results: [{ name: 'work', verdict: 'worse' }] },
    ]);

    const log = await fetch(linkTo('log.txt', result), talk.withToken());
    expect(log.headers.get('content-type')).toBe('text/plain; charset=utf-8');
    expect(log.headers.get('x-content-type-options')).toBe('nosniff');
    expect(await log.text()).toBe(zip['log.txt']);
    expect(Object.values(zip).join()).not.toContain('ghs_');
    expect(tokenRequests[0]).toEqual({ repository_ids: [talk.repository.id], permissions: { contents: 'read' } });
    expect(await containersUnder(talk.dir)).toEqual([]);
  });

  test('a mistake is quoted with its line, and a bad signature, a repeated delivery and a stranger start nothing', async () => {
    const talk = await startConversation(REAL);
    const { pull } = await talk.openPull();
    await pull.comment({ as: 'stranger', body: command() });
    await talk.expectComment(pull, 'write access', 'cc @stranger');

    const mistaken = "const a: number = 1;\nbench('x', () => a +* 2);";
    await pull.comment({ as: 'maintainer', body: command('', mistaken, 'ts') });
    const status = await talk.expectStatus(pull);
    await talk.expectComment(pull, /compile/i, 'snippet.ts:2', 'Unexpected "*"', 'cc @maintainer');
    await status.until(/Failed/);
    const { guid, headers, body } = talk.github.deliveries().findLast((one) => one.body.includes('@perfbot \\n'));
    expect((await talk.github.redeliver(guid)).statusCode).toBe(200);

    const altered = JSON.stringify({ ...JSON.parse(body), comment: { ...JSON.parse(body).comment, id: 1 } });
    const forged = Object.entries(headers).filter(([name]) => /^x-(hub|github-event)/i.test(name));
    const answer = await fetch(talk.server.webhookUrl, {
      method: 'POST',
      headers: [...forged, ['x-github-delivery', 'another'], ['content-type', 'application/json']],
      body: altered,
    });
    expect(answer.status).toBe(401);
  });

  test('a benchmark that throws and one that never ends leave the third its result', async () => {
    const talk = await startConversation({ ...REAL, workers: [{ limits: { callSeconds: 5, ...BRIEF } }] });
    const broken =
      "bench('throws', () => { throw new RangeError('no such widget'); });\nbench('spins', () => { for (;;); });";
    const body = command('', `${broken}\n${WORK}`);
    const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Fast?', body });
    await talk.expectStatus(issue);
    const result = await talk.expectComment(issue, 'RangeError: no such widget', /limit/, '| `work`');
    const [{ results }] = (await downloadReport(result)).comparisons;
    expect(results.map(({ name, verdict, failure }) => [name, verdict, failure?.cause])).toEqual([
      ['throws', 'failed', 'error'],
      ['spins', 'failed', 'time'],
      ['work', 'added', undefined],
    ]);
    expect(await containersUnder(talk.dir)).toEqual([]);
  });

  test("a pull request that doesn't build is named as the side at fault", async () => {
    const talk = await startConversation(REAL);
    const manifest = { ...JSON.parse(library()['package.json']), scripts: { build: 'node build.js' } };
    const files = { 'package.json': JSON.stringify(manifest), 'build.js': "throw new Error('the lathe is jammed');" };
    const { pull } = await talk.openPull({ files });
    await pull.comment({ as: 'maintainer', body: command() });
    await talk.expectStatus(pull);
    const result = await talk.expectComment(pull, /build.*`PR`/i, 'Error: the lathe is jammed');
    expect((await downloadReport(result)).failures).toMatchObject([{ step: 'build', sides: [{ label: 'PR' }] }]);
  });

  test('a pnpm workspace needs no configuration, and each side has its own packages', async () => {
    const manifest = (name, rest) => JSON.stringify({ name, version: '1.0.0', type: 'module', ...rest });
    const talk = await startConversation({
      ...REAL,
      workers: [{ limits: BRIEF }],
      files: {
        'package.json': manifest('root', { private: true }),
        'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
        'packages/core/package.json': manifest('core', { main: 'out.js', scripts: { build: 'cp source.js out.js' } }),
        'packages/core/source.js': "export const from = 'old';",
        'packages/widgets/package.json': manifest('widgets', {
          main: 'index.js',
          dependencies: { core: 'workspace:*' },
        }),
        'packages/widgets/index.js': "export { from } from 'core';",
      },
    });
    const { pull } = await talk.openPull({ files: { 'packages/core/source.js': "export const from = 'new';" } });
    await pull.comment({
      as: 'maintainer',
      body: command('', "import { from } from 'widgets'; bench(from, () => []);"),
    });
    await talk.expectStatus(pull);
    const [{ results }] = (await downloadReport(await talk.expectComment(pull, 'artifacts.zip'))).comparisons;
    expect(results).toMatchObject([
      { name: 'new', verdict: 'added' },
      { name: 'old', verdict: 'removed' },
    ]);
  });

  test('cancel leaves no container within five seconds', async () => {
    const talk = await startConversation(REAL);
    const { pull } = await talk.openPull();
    await pull.comment({ as: 'maintainer', body: command('', "process.on('SIGTERM', () => {});\nfor (;;);") });
    const status = await talk.expectStatus(pull);
    await status.until(/Compiling/);
    await vi.waitFor(async () => expect(await containersUnder(talk.dir)).not.toEqual([]), 30_000);

    await pull.comment({ as: 'maintainer', body: '@perfbot cancel' });
    await vi.waitFor(async () => expect(await containersUnder(talk.dir)).toEqual([]), 5000);
    await talk.expectComment(pull, 'Cancelled 1 job: 1 running');
    await status.until(/Cancelled/);
  });

  test('two makers, and then two releases from the tracking issue, give two results each', async () => {
    const systems = { ubuntu2404: await imageCalled('Noble'), ubuntu2204: await imageCalled('Jammy') };
    const talk = await startConversation({
      ...REAL,
      server: { trackingRepository: { owner: 'acme', name: 'benchmarks' } },
      workers: [
        { name: 'intel', tags: ['x64', 'intel'] },
        { name: 'arm', tags: ['arm64'] },
        { name: 'amd', tags: ['x64', 'amd'], systems },
      ].map((worker) => ({ ...worker, limits: BRIEF })),
    });
    const tracker = await talk.createRepository('acme/benchmarks');
    const { pull } = await talk.openPull();
    const twoResults = async (thread) => {
      await talk.expectStatus(thread);
      const results = [await talk.expectComment(thread, '| `work`'), await talk.expectComment(thread, '| `work`')];
      const zips = await Promise.all(results.map(downloadZip));
      return results.map(({ body }, index) => ({
        target: /`(\w+)`\n/.exec(body)[1],
        worker: /on the worker (\w+)/.exec(zips[index]['log.txt'])[1],
        system: JSON.parse(zips[index]['machine.json']).system,
        body,
      }));
    };
    const byTarget = (a, b) => a.target.localeCompare(b.target);

    await pull.comment({ as: 'colleague', body: command('-intel -arm') });
    const issue = await talk.expectIssue(tracker, `Benchmarks for #${pull.number} (colleague)`);
    await talk.expectComment(pull, issue.url);
    expect((await twoResults(issue)).sort(byTarget)).toMatchObject([
      { target: 'arm64', worker: 'arm' },
      { target: 'intel', worker: 'intel' },
    ]);

    await issue.comment({ as: 'maintainer', body: command(`-ubuntu2404_amd -ubuntu2204_amd -pr ${pull.number}`) });
    const body = expect.stringMatching(/on the worker's kernel[\s\S]*cc @maintainer/);
    expect((await twoResults(issue)).sort(byTarget)).toEqual([
      { target: 'ubuntu2204_amd', worker: 'amd', system: 'Jammy', body },
      { target: 'ubuntu2404_amd', worker: 'amd', system: 'Noble', body },
    ]);
  });
});
