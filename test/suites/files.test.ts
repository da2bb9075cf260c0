import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { git, repository, scratch, writeFiles } from '../pipeline/scene.js';
import { hasEngine } from '../support/services.js';
import { runSuite, suitesIn } from './scene.js';

const counting = (name, run) => ({ name, run, metrics: { n: { pattern: '(\\d+)', exact: true } } });

test('sizes are exact, files are kept, and links lead nowhere outside', async () => {
  const outside = writeFiles(scratch(), { 'secret.log': 'secret' });
  const { rows, zip, said } = await runSuite(
    repository(
      { 'dist/a.js': 'x'.repeat(100_000), 'dist/b.css': 'b' },
      { 'dist/a.js': 'x'.repeat(100_001), 'dist/c.map': 'cc' },
    ),
    {
      build: `printf '\\377\\000' > made.log; ln -s ${outside}/secret.log link.log; ln -s ${outside} dist/out; mkfifo pipe.log`,
      keep: ['*.log', 'dist/out/*'],
      benchmarks: [
        { name: 'dist', size: 'dist', parts: { styles: 'dist/*.css', maps: '**/*.map' } },
        { name: 'outside', size: ['dist/out/secret.log', 'link.log'] },
      ],
    },
  );
  expect(rows['dist size']).toMatchObject({ base: 100_001, head: 100_004, verdict: 'worse', pairs: 1 });
  expect(rows['dist/styles size']).toMatchObject({ ratio: 1, verdict: 'same' });
  expect(rows['dist/maps size']).toMatchObject({ base: 0, head: 2, ratio: null, verdict: 'worse' });
  expect(rows['outside size'].failure.message).toMatch(/No file matches/);
  expect(Object.keys(zip).filter((path) => path.startsWith('kept'))).toEqual([
    'kept/main/made.log',
    'kept/PR/made.log',
  ]);
  expect([...zip['kept/PR/made.log']]).toEqual([255, 0]);
  expect(said).toBe('');
});

describe('both sides run the same benchmark', () => {
  const suite = { files: 'bench', benchmarks: counting('a', 'sh bench/a.sh') };
  const BASE = { 'bench/a.sh': 'cat value', value: '10' };

  test("with the head's copy of just the declared files, from the cache the second time", async () => {
    const run = await suitesIn('process');
    const commits = repository(BASE, { 'bench/a.sh': 'echo "$(cat value)0"', value: '20' });
    const first = await run(commits, suite);
    expect(first.rows['a n']).toMatchObject({ base: 100, head: 200 });
    expect(first.zip['report.md']).toMatch(/ran `PR`'s copy of the changed benchmark files: `bench\/a.sh`/);
    const second = await run(commits, suite);
    expect(second.log).not.toMatch(/Fetching|Building/);
    expect(second.rows['a n'].base).toBe(100);
    expect((await run(commits, { ...suite, files: [] })).rows['a n'].base).toBe(10);
  });

  test("unless the base can't run it, or can't be built with it", async () => {
    const commits = repository(BASE, { 'bench/a.sh': 'cat new-api', 'new-api': '30' });
    const { rows } = await runSuite(commits, suite);
    expect(rows['a n']).toMatchObject({ base: 10, head: 30, warnings: [expect.stringContaining('ran its own')] });
    const unbuilt = await runSuite(commits, { ...suite, build: 'sh bench/a.sh' });
    expect(unbuilt).toMatchObject({ failures: [], suite: { sharedFiles: [] }, rows: { 'a n': { base: 10 } } });
    expect(unbuilt.said).toMatch(/main can't load the new bench\/a.sh/);
  });

  test('and the copy is written through no link', async () => {
    const outside = scratch();
    const { dir } = repository({ value: '1' });
    symlinkSync(outside, join(dir, 'bench'));
    git(dir, 'add', '-A');
    git(dir, 'commit', '-m', 'Add a link');
    git(dir, 'rm', 'bench');
    writeFiles(dir, BASE);
    git(dir, 'add', '-A');
    git(dir, 'commit', '-m', 'Add a folder');
    const { rows } = await runSuite(
      { dir, commits: [git(dir, 'rev-parse', 'HEAD~1'), git(dir, 'rev-parse', 'HEAD')] },
      suite,
    );
    expect(rows['a n'].head).toBe(10);
    expect(existsSync(join(outside, 'a.sh'))).toBe(false);
  });
});

test('benchmarks from another repository are pinned to one commit for both sides', async () => {
  const other = repository({ 'a.sh': 'cat value' }, { 'a.sh': 'echo "$(cat value)0"' });
  git(other.dir, 'tag', '-a', '-m', 'First', 'v1', other.commits[0]);
  const run = await suitesIn('process');
  const commits = repository({ value: '1' }, { value: '2' });
  const from = (ref) =>
    run(commits, {
      source: { repository: `../${basename(other.dir)}`, path: 'perf', ref },
      benchmarks: counting('a', 'sh perf/a.sh'),
    });
  const newest = await from(undefined);
  expect(newest.rows['a n']).toMatchObject({ base: 10, head: 20 });
  expect(newest.zip['reproduce.sh']).toContain(`--suite sample --source-commit ${other.commits[1]}`);
  expect(await from('v1')).toMatchObject({
    suite: { source: { commit: other.commits[0] } },
    rows: { 'a n': { base: 1 } },
  });
  expect((await from('v9')).failures[0].message).toMatch(/has no branch or tag v9/);
});

test('a benchmark applies from its first revision on', async () => {
  const commits = repository({ value: '1' }, { value: '2' });
  const { verdicts, said } = await runSuite(commits, {
    benchmarks: [
      { ...counting('old', 'cat value'), since: commits.commits[0].slice(0, 9) },
      { ...counting('new', 'cat value'), since: commits.commits[1] },
      { ...counting('later', 'false'), since: 'abcdef012' },
    ],
  });
  expect(verdicts).toEqual({ 'old n': 'worse', 'new n': 'added' });
  expect(said).toMatch(/later applies since the commit abcdef012, and so not to main and PR/);
});

describe('a data set', () => {
  async function serve(content) {
    let requests = 0;
    const server = createServer((request, response) => {
      if (request.url === '/moved') return response.writeHead(302, { location: '/corpus' }).end();
      requests++;
      if (request.url === '/corpus') return response.end(content);
      response.writeHead(404).end('{"message":"not for the report"}');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close());
    const sha256 = createHash('sha256').update(content).digest('hex');
    return { origin: `http://127.0.0.1:${server.address().port}`, sha256, requests: () => requests };
  }

  test.skipIf(!hasEngine)('is fetched once, and mounted read-only', async () => {
    const { origin, sha256, requests } = await serve('42');
    const run = await suitesIn('docker');
    const suite = {
      data: { 'corpus.txt': { url: `${origin}/moved`, sha256 } },
      benchmarks: counting('a', 'touch "$PERFBOT_DATA/other" 2>&1 | grep -q Read-only; cat "$PERFBOT_DATA/corpus.txt"'),
    };
    const commits = repository({ a: '' });
    for (let time = 0; time < 2; time++) expect((await run(commits, suite)).rows['a n'].head).toBe(42);
    expect(requests()).toBe(1);
  });

  test('must have its hash, and be there', async () => {
    const { origin, sha256 } = await serve('42');
    const failureWith = async (data, job) =>
      (await runSuite(repository({ a: '' }), { data: { corpus: data }, benchmarks: counting('a', 'true') }, job))
        .failures[0].message;
    expect(await failureWith({ url: `${origin}/corpus`, sha256: 'f'.repeat(64) })).toContain(
      `has the SHA-256 ${sha256}`,
    );
    expect(await failureWith({ url: `${origin}/gone`, sha256 })).toMatch(/answered 404\.$/);
    const remote = { source: { id: 'owner/name', url: `${origin}/owner/name.git` } };
    expect(await failureWith({ url: `${origin}/corpus`, sha256 }, remote)).toMatch(
      /private address.*PERFBOT_DATA_HOSTS/,
    );
  });
});
