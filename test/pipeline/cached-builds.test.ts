// The two sides have the same toolchain and dependencies, whatever the cache holds.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasEngine } from '../support/services.js';
import { startRegistry } from './registry.js';
import { pipelineIn, repository, scratch } from './scene.js';

/** Says in the log what it loads. */
const SAY = "console.log('has', require('./index.js').from);";
const DEPENDENCIES = { dep: '^1.0.0' };
const LIBRARY = { 'index.js': "module.exports = require('dep');", 'package.json': { dependencies: DEPENDENCIES } };

const said = ({ log }, pattern) => [...new Set([...log.matchAll(pattern)].map(([, text]) => text))].sort();
const loaded = (outcome) => said(outcome, /\] has (.+)/g);
const built = (outcome) => said(outcome, /\[(\w+)\] Building/g);

/** A base and two pushes that change only the README. */
function pushes(files) {
  const { dir, commits } = repository(files, { README: 'a' }, { README: 'b' });
  return [1, 2].map((head) => ({ dir, commits: [commits[0], commits[head]] }));
}

const baseOf = ({ dir, commits }) => ({ dir, commits: commits.slice(0, 1) });

async function withRegistry(sandbox) {
  const registry = await startRegistry();
  const hostEnv = { ...process.env, npm_config_cache: scratch() };
  const { run } = await pipelineIn(sandbox, { hostEnv, mirrors: { npm: registry.url }, buildNetwork: 'fenced' });
  return { registry, run: (sides, request = {}) => run(sides, SAY, { request }) };
}

test.for([
  ['process', 'no lock file', {}],
  ['process', 'a lock file that is behind', { 'package-lock.json': { lockfileVersion: 3, packages: {} } }],
  ['docker', 'no lock file', {}],
])('in %s, with %s, one install serves both sides and the next push', async ([sandbox, , files], { skip }) => {
  if (sandbox === 'docker' && !hasEngine) skip();
  const { registry, run } = await withRegistry(sandbox);
  const [first, second] = pushes({ ...LIBRARY, ...files });
  expect(said(await run(first), /\[(\w+)\] \$ npm/g)).toEqual(['main']);
  registry.release('1.1.0');
  const next = await run(second);
  expect([loaded(next), built(next)]).toEqual([['1.0.0'], ['PR']]);
});

describe('with a lock file', () => {
  /** Builds the base alone, and gives what runs a push after a new release. */
  async function afterBase(sandbox, scripts) {
    const { registry, run } = await withRegistry(sandbox);
    const [push] = pushes({
      ...LIBRARY,
      'package.json': { dependencies: DEPENDENCIES, scripts },
      'package-lock.json': registry.lockFile('1.0.0', DEPENDENCIES),
    });
    await run(baseOf(push));
    registry.release('1.1.0');
    return () => run(push);
  }

  test.for([
    ['process', 'has no script', {}],
    ['docker', 'fetches nothing', { build: 'node --version' }],
  ])('in %s, a base that %s serves every push', async ([sandbox, , scripts], { skip }) => {
    if (sandbox === 'docker' && !hasEngine) skip();
    const runPush = await afterBase(sandbox, scripts);
    const next = await runPush();
    expect([loaded(next), built(next), built(await runPush())]).toEqual([['1.0.0'], ['PR'], []]);
  });

  test.skipIf(!hasEngine)('a base whose script fetches something through the fence is built again', async () => {
    const runPush = await afterBase('docker', { build: 'npm view dep version > version.txt' });
    expect(built(await runPush())).toEqual(['PR', 'main']);
  });
});

describe('a dependency that is released between two installs', () => {
  const WIDER = { 'package.json': { dependencies: { dep: '>=1' } } };

  test("reaches the base too, whose install is an earlier job's", async () => {
    const { registry, run } = await withRegistry('process');
    const { dir, commits } = repository(LIBRARY, WIDER);
    await run(baseOf({ dir, commits }));
    registry.release('1.1.0');
    expect(loaded(await run({ dir, commits }))).toEqual(['1.1.0']);
  });

  test('reaches both sides', async () => {
    const { registry, run } = await withRegistry('process');
    registry.afterListing = () => {
      registry.afterListing = () => {};
      registry.release('1.1.0');
    };
    expect(loaded(await run(repository(LIBRARY, WIDER)))).toEqual(['1.1.0']);
  });

  test("reaches both sides also where one's own build installs it for Python", async () => {
    const count = join(scratch(), 'count');
    const build = `echo >> ${count}; [ $(wc -l < ${count}) = 1 ] && v=1.0 || v=1.1.0; mkdir -p site/a_b-$v.dist-info; echo $v > got`;
    const config = JSON.stringify({ suites: { s: { build, benchmarks: { name: 'got', size: 'got' } } } });
    const request = { snippet: null, config, suite: { name: 's', params: {}, sourceCommit: null } };
    const { rows } = await (await pipelineIn('process')).run(pushes({})[0], '', { request });
    expect([rows.got.base, rows.got.head]).toEqual([6, 6]);
  });

  test('fails the job if it never rests', async () => {
    const { registry, run } = await withRegistry('process');
    let minor = 0;
    registry.afterListing = () => registry.release(`1.${++minor}.0`);
    expect((await run(repository(LIBRARY, WIDER))).failures).toMatchObject([
      { message: expect.stringMatching(/dep changes.*lock file/) },
    ]);
  });

  test('is told from one that the PR changes', async () => {
    const { registry, run } = await withRegistry('process');
    registry.release('2.0.0');
    const sides = repository(LIBRARY, { 'package.json': { dependencies: { dep: '^2.0.0' } } });
    expect(loaded(await run(sides))).toEqual(['1.0.0', '2.0.0']);
    expect(built(await run(sides))).toEqual([]);
  });
});

describe('on the machine itself', () => {
  /** A compiler whose own file never changes. */
  async function withCompiler() {
    const bin = scratch();
    const install = (version) => writeFileSync(join(bin, 'version'), version);
    writeFileSync(join(bin, 'mycc'), `#!/bin/sh\necho "exports.from = '$(cat ${bin}/version)';" > index.js`, {
      mode: 0o755,
    });
    install('1');
    const { run } = await pipelineIn('process', { hostEnv: { ...process.env, PATH: `${bin}:${process.env.PATH}` } });
    return { install, run };
  }

  test.each([
    ['a script', { 'package.json': { scripts: { build: 'mycc' } }, 'package-lock.json': { lockfileVersion: 3 } }, null],
    [
      'a program for Node',
      { 'package.json': { scripts: { build: 'node a.js' } }, 'a.js': "require('child_process').execFileSync('mycc');" },
      null,
    ],
    ["one's own build", {}, 'build: mycc'],
  ])('a compiler that %s calls is the same on both sides', async (_, files, config) => {
    const { install, run } = await withCompiler();
    const [first, second] = pushes(files);
    await run(first, SAY, { request: { config } });
    install('2');
    expect(loaded(await run(second, SAY, { request: { config } }))).toEqual(['2']);
    expect(built(await run(second, SAY, { request: { config } }))).toEqual([]);
  });

  test("the base's later build, with its own benchmarks, is made with the rest", async () => {
    const { install, run } = await withCompiler();
    const file = (second) =>
      `console.log('has', require('./index.js').from); bench('a', () => {}); bench('b', () => ${second});`;
    const sides = repository({ 'a.bench.js': file('0') }, { 'a.bench.js': file("require('./new.js')"), 'new.js': '' });
    const config = 'suites: { s: { build: mycc, benchmarks: { javascript: a.bench.js } } }';
    const request = { snippet: null, config, suite: { name: 's', params: {}, sourceCommit: null } };
    await run(sides, '', { request: { ...request, filters: ['a'] } });
    install('2');
    const { log, rows } = await run(sides, '', { request: { ...request, filters: ['b'] } });
    expect(loaded({ log: log.slice(log.indexOf('starts again')) })).toEqual(['2']);
    expect(Object.values(rows)).toMatchObject([{ base: expect.any(Number), head: expect.any(Number) }]);
  });

  test("a build that holds its own path never leads to the other side's files", async () => {
    const { run } = await pipelineIn('process');
    const { dir, commits } = repository({ 'lib.js': "exports.from = 'old';" }, { 'lib.js': "exports.from = 'new';" });
    const request = { config: 'build: ln -s "$PWD/lib.js" index.js' };
    await run({ dir, commits }, SAY, { request });
    expect((await run({ dir, commits: commits.toReversed() }, SAY, { request })).log).toContain('[main] has new');
  });
});
