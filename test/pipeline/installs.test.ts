// What is installed and built for files of benchmarks, and what the next job can use of it.
import { expect, test } from 'vitest';
import { serve, tarball } from './registry.js';
import { pipelineIn, repository, runOnce } from './scene.js';

const said = ({ log }) =>
  [...new Set([...log.matchAll(/\[(\w+)\] has (.*)/g)].map(([, side, words]) => `${side} ${words}`))].sort();
const commands = ({ log }) =>
  [...log.matchAll(/\[(\w+)\] \$ (.*?)( --.*)?$/gm)].map(([, side, command]) => `${side} ${command}`);
const SUITE = {
  snippet: null,
  config: 'suites: { s: { benchmarks: { javascript: bench/a.js } } }',
  suite: { name: 's', params: {}, sourceCommit: null },
};
const archive = (name, install) =>
  tarball({
    'package.json': { name, version: '1.0.0', scripts: { install } },
    'index.js': "module.exports = require('./made.js');",
  });

test("a benchmark folder gets its own packages, each side's code, and only the install scripts that it needs", async () => {
  const sides = repository(
    {
      'package.json': { name: 'lib', scripts: { build: 'exit 1' }, devDependencies: { absent: 'file:absent.tgz' } },
      'index.js': "module.exports = 'old';",
      'bench/package.json': {
        devDependencies: { own: 'file:..', linked: 'link:..', native: 'file:native.tgz', browser: 'file:browser.tgz' },
      },
      'bench/native.tgz': archive('native', 'echo "module.exports = $LEVEL" > made.js'),
      'bench/browser.tgz': archive('browser', 'exit 1'),
      'bench/a.js': "console.log('has', require('own'), require('native')); require('linked');",
    },
    { 'index.js': "module.exports = 'new';" },
  );
  const { run } = await pipelineIn('process');
  const outcome = await run(sides, '', { request: { ...SUITE, env: { LEVEL: '1', NODE_ENV: 'production' } } });
  expect(said(outcome)).toEqual(['PR new 1', 'main old 1']);
  expect(commands(outcome)).toEqual(['main cd bench && npm install', 'main cd bench && npm rebuild native']);
  const other = await run({ ...sides, commits: sides.commits.slice(1) }, '', {
    request: { ...SUITE, env: { LEVEL: '2' } },
  });
  expect(said(other)).toEqual(['PR new 2']);
});

test("a dev dependency that can't be had stops no benchmark that does without it", async () => {
  const files = {
    'package.json': { devDependencies: { a: 'file:a.tgz', absent: 'file:absent.tgz' } },
    'a.tgz': archive('a'),
    'bench/a.js': "console.log('has', require('a/package.json').version);",
  };
  const outcome = await runOnce(repository(files), '', { request: SUITE });
  expect([said(outcome), outcome.warnings[0]]).toEqual([
    ['PR 1.0.0'],
    expect.stringContaining('only those that the benchmarks need'),
  ]);
});

test('an install script that fails is a warning, and the build is shown as it goes', async () => {
  const scripts = { postinstall: 'echo No browser && exit 1' };
  const files = { 'package.json': { scripts, devDependencies: { a: 'file:a.tgz' } }, 'a.tgz': archive('a', 'exit 1') };
  const told = [];
  const { rows, warnings } = await runOnce(repository(files), "bench('b', () => require('./package.json'));", {
    onProgress: (progress) => told.push(progress),
  });
  expect(Object.keys(rows)).toEqual(['b']);
  expect(warnings).toEqual(
    expect.arrayContaining([
      expect.stringContaining('script of a failed'),
      expect.stringContaining('postinstall of package.json failed'),
    ]),
  );
  expect(told.map(({ output }) => output)).toContainEqual({ command: 'npm run postinstall', line: 'No browser' });
  expect(told.filter(({ secondsLeft }) => secondsLeft !== null)).toEqual([]);
});

test('an install script that fails on one side only gives no verdict', async () => {
  const files = {
    'package.json': { dependencies: { a: 'file:a.tgz' } },
    'a.tgz': archive('a', 'test -f ../../.npmrc'),
  };
  const { failures } = await runOnce(repository(files, { '.npmrc': 'fund=false' }), '');
  expect(failures).toMatchObject([{ message: expect.stringContaining('script of a failed on one side only') }]);
});

test.each([
  ['stays within Node', '', ['PR npm run build']],
  ['fetches something', 'fetch(process.env.URL);', ['main npm run build', 'PR npm run build']],
])('after an edit, nothing is installed, and a build that %s runs for these sides', async (_, more, ran) => {
  const { dir, commits } = repository(
    {
      'package.json': {
        name: 'lib',
        main: 'dist.js',
        scripts: { build: 'node make.js' },
        dependencies: { a: 'file:a.tgz' },
      },
      'a.tgz': archive('a'),
      'make.js': `${more} const fs = require('fs'); fs.copyFileSync('src.js', 'dist.js'); fs.copyFileSync('src.js', 'node_modules/a/index.js');`,
      'src.js': 'module.exports = 0;',
      'bench/a.js': "console.log('has', require('lib'), require('a'));",
    },
    { 'src.js': 'module.exports = 2;' },
  );
  const { run } = await pipelineIn('process');
  const request = {
    ...SUITE,
    env: { URL: await serve((_, response) => response.setHeader('connection', 'close').end()) },
  };
  await run({ dir, commits: commits.slice(0, 1) }, '', { request });
  const edited = await run({ dir, commits }, '', { request });
  expect([said(edited), commands(edited)]).toEqual([['PR 2 2', 'main 0 0'], ran]);
});

const SAY = "console.log('has', require('fs').readFileSync('made.txt', 'utf8').trim());";

test('a workspace that only Bun can install is built by it', async () => {
  const files = {
    'package.json': {
      workspaces: { packages: ['a', 'b'], catalog: { ms: '2.1.3' } },
      scripts: { build: 'cd a && bun a.js > ../made.txt' },
    },
    'bun.lock': { lockfileVersion: 1, workspaces: { '': {} }, packages: {} },
    'a/package.json': { name: 'a', dependencies: { b: 'workspace:*', ms: 'catalog:' } },
    'a/a.js': "console.log(require('b'), require('ms')(1000));",
    'b/package.json': { name: 'b' },
    'b/index.js': "module.exports = 'b';",
  };
  expect(said(await runOnce(repository(files), SAY))).toEqual(['PR b 1s']);
});

test("pnpm builds a workspace's native dependency, and the repository's own addon is told to compile", async () => {
  const files = {
    'package.json': { scripts: { install: 'echo $npm_config_build_from_source $(node a/a.js) > made.txt' } },
    'binding.gyp': '',
    'pnpm-workspace.yaml': '{ packages: [a], dangerouslyAllowAllBuilds: true }',
    'a/package.json': { name: 'a', dependencies: { native: 'file:native.tgz' } },
    'a/native.tgz': archive('native', 'echo "module.exports = 1" > made.js'),
    'a/a.js': "console.log(String(require('native')));",
  };
  expect(said(await runOnce(repository(files), SAY))).toEqual(['PR true 1']);
});

test("a git dependency's prepare runs", async () => {
  const { dir, commits } = repository({
    'package.json': { name: 'a', version: '1.0.0', main: 'made.js', scripts: { prepare: 'cp a.js made.js' } },
    'a.js': "module.exports = 'made';",
  });
  const files = { 'package.json': { dependencies: { a: `git+file://${dir}#${commits[0]}` } } };
  expect(said(await runOnce(repository(files), "console.log('has', require('a'));"))).toEqual(['PR made']);
});

test("a build of one's own gets the variables, and a pnpm that asks for a newer Node", async () => {
  const files = { 'package.json': {}, 'pnpm-lock.yaml': "---\nlockfileVersion: '9.0'" };
  const request = {
    config: 'build: echo $WORD $(cd / && pnpm --version | cut -d. -f1) > made.txt',
    env: { WORD: 'pnpm' },
  };
  expect(said(await runOnce(repository(files), SAY, { request }))).toEqual(['PR pnpm 11']);
});
