import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasEngine } from '../support/services.js';
import { git, labelsOf, pipelineIn, repository, runOnce, scratch, writeFiles } from './scene.js';

/** A package as a registry would serve it, to depend on with `file:`. */
function tarball(files) {
  const dir = scratch();
  writeFiles(join(dir, 'package'), files);
  return execFileSync('tar', ['-cz', 'package'], { cwd: dir });
}

const published = (name) =>
  tarball({ 'package.json': { name, version: '1.0.0' }, 'index.js': 'exports.from = "registry";' });
const writeDist = (expression) =>
  `const fs = require('fs'); fs.mkdirSync('dist'); fs.writeFileSync('dist/index.js', 'exports.from = ' + JSON.stringify(${expression}));`;
const named = (name) => `const { from } = require('${name}'); bench(from, () => from.split(''));`;
const TINY = { 'index.js': 'exports.from = "tiny";' };

describe.skipIf(!hasEngine)('a workspace builds in order, with no configuration', () => {
  const workspace = (range) => ({
    'packages/app/package.json': {
      name: '@sample/app',
      version: '1.0.0',
      main: 'dist/index.js',
      scripts: { build: 'node build.js' },
      dependencies: { '@sample/core': range },
    },
    'packages/app/build.js': writeDist(
      "require('@sample/core').from + ' ' + process.env.npm_config_user_agent.split('/')[0]",
    ),
    'packages/core/package.json': {
      name: '@sample/core',
      version: '1.0.0',
      main: 'dist/index.js',
      scripts: { build: 'node build.js' },
    },
    'packages/core/build.js': writeDist("'built by'"),
  });
  const root = { private: true, workspaces: ['packages/*'] };

  test.each([
    ['npm', { ...workspace('*'), 'package.json': root }],
    ['yarn', { ...workspace('*'), 'package.json': root, 'yarn.lock': '' }],
    ['pnpm', { ...workspace('workspace:*'), 'package.json': {}, 'pnpm-workspace.yaml': "packages: ['./packages/*']" }],
  ])('with %s', async (manager, files) => {
    const { rows, failures, warnings } = await (await pipelineIn('docker')).run(
      repository(files),
      named('@sample/app'),
    );
    expect([failures, warnings]).toEqual([[], []]);
    expect(Object.keys(rows)).toEqual([`built by ${manager}`]);
  });
});

test("a package's own name leads to its build, though a published copy is installed and the lock file is stale", async () => {
  const files = {
    'package.json': {
      name: 'sample',
      main: 'dist/index.js',
      scripts: { build: 'node build.js' },
      devDependencies: { sample: 'file:sample.tgz' },
    },
    'package-lock.json': { lockfileVersion: 3, packages: {} },
    'sample.tgz': published('sample'),
    'build.js': writeDist("'built with the ' + require('sample').from"),
  };
  const { rows, warnings } = await runOnce(repository(files), named('sample'));
  expect(Object.keys(rows)).toEqual(['built with the registry']);
  expect(warnings).toEqual([]);
});

test("a dependency's private copy of the package is pointed out", async () => {
  const files = {
    'package.json': { name: 'sample' },
    'index.js': '',
    'node_modules/plugin/index.js': "module.exports = require('sample');",
    'node_modules/plugin/node_modules/sample/index.js': 'exports.from = "registry";',
  };
  const { warnings } = await runOnce(repository(files), named('plugin'));
  expect(warnings).toEqual([
    expect.stringContaining('published copy of sample'),
    expect.stringContaining('loaded nothing'),
  ]);
});

test('a PR that does not build is quoted, and nothing is measured', async () => {
  const script =
    "for (let i = 0; i < 99; i++) console.log(i === 40 ? 'src/a.ts(3,1): error TS2304: No name.' : 'line ' + i); process.exit(2)";
  const { failures, samples, files } = await runOnce(
    repository(TINY, { 'package.json': { scripts: { build: 'node build.js' } }, 'build.js': script }),
    named('./index.js'),
  );
  expect(failures).toEqual([
    expect.objectContaining({ step: 'build', excerpt: expect.stringContaining('error TS2304') }),
  ]);
  expect(labelsOf(failures[0])).toEqual(['PR']);
  expect(samples).toEqual([]);
  expect(files['logs/PR.txt']).toContain('line 0\n');
});

test('of several commits, one that does not build costs only its own comparison', async () => {
  const commits = repository(TINY, { 'package.json': '{' }, { 'package.json': '{}' });
  const { failures, comparisons } = await runOnce(commits, named('./index.js'));
  expect(failures.map(labelsOf)).toEqual([['PR']]);
  expect(failures[0].excerpt).toContain('package.json is not valid JSON');
  expect(comparisons.map(({ results }) => results.length)).toEqual([0, 1]);
});

test('a build that hangs meets its time limit', async () => {
  const { run } = await pipelineIn('process', { limits: { buildSeconds: 2 } });
  const { failures } = await run(repository(TINY), named('./index.js'), { request: { config: 'build: sleep 600' } });
  expect(failures).toEqual([expect.objectContaining({ step: 'build', cause: 'time', excerpt: '$ sleep 600' })]);
});

test('a commit that is not there fails to fetch', async () => {
  const { failures } = await runOnce({ ...repository(TINY), commits: ['1'.repeat(40)] }, named('./index.js'));
  expect(failures).toEqual([expect.objectContaining({ step: 'fetch', excerpt: expect.stringContaining('1111111') })]);
});

test('submodules are fetched, at any depth', async () => {
  const withSubmodule = (files, { dir: inner }) => {
    const { dir } = repository(files);
    git(dir, 'submodule', 'add', inner, 'vendor/inner');
    git(dir, 'commit', '-m', 'Add a submodule');
    return { dir, commits: [git(dir, 'rev-parse', 'HEAD')] };
  };
  const passOn = { 'index.js': "module.exports = require('./vendor/inner');" };
  const { rows } = await runOnce(withSubmodule(passOn, withSubmodule(passOn, repository(TINY))), named('./index.js'));
  expect(Object.keys(rows)).toEqual(['tiny']);
});

describe('the build cache', () => {
  const isBuilt = ({ log }) => log.includes('Building');
  const noBenchmarks = '// Only the build matters.';

  test('is keyed by repository, commit and recipe', async () => {
    const { run } = await pipelineIn('process');
    const { dir, commits } = repository(TINY, { README: '' });
    const first = { dir, commits: commits.slice(0, 1) };
    const jobs = [
      [first],
      [{ dir, commits: commits.slice(1) }],
      [first, { source: { id: 'another/repository', url: dir } }],
      [first, { request: { config: 'build: "true"' } }],
    ];
    for (const [sides, job] of jobs) expect(isBuilt(await run(sides, noBenchmarks, job))).toBe(true);
    for (const [sides, job] of jobs) expect(isBuilt(await run(sides, noBenchmarks, job))).toBe(false);
  });

  test("is out of a snippet's reach, and needs no fetch", async () => {
    const { run, settings } = await pipelineIn('process');
    const sides = repository(TINY);
    await run(sides, "require('fs').writeFileSync('index.js', 'exports.from = \"altered\"');");
    rmSync(join(sides.dir, '.git'), { recursive: true });
    expect(Object.keys((await run(sides, named('./index.js'))).rows)).toEqual(['tiny']);
    expect(readdirSync(join(settings.dataDir, 'jobs'))).toEqual([]);
  });
});
