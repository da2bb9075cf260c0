// Each side is built and measured with the tools that it pins.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commandHarness } from '@perfbot/harnesses';
import { describe, expect, onTestFinished, test } from 'vitest';
import { engine, findProgram, hasEngine } from '../support/services.js';
import { startRegistry } from './registry.js';
import { LIST, labelsOf, pipelineIn, repository, runOnce, scratch } from './scene.js';

const secondNode = process.env.PERFBOT_TEST_SECOND_NODE;
const OWN = process.versions.node;
const OTHER =
  secondNode &&
  execFileSync(join(secondNode, 'bin/node'), ['-p', 'process.versions.node'], { encoding: 'utf8' }).trim();
const major = (version) => version.split('.')[0];

const LIBRARY = { 'package.json': { scripts: { build: 'node -p process.versions.node > built.txt' } } };
const SAY = "console.log('has', require('fs').readFileSync('built.txt', 'utf8').trim(), process.versions.node);";
const said = ({ log }) => [...log.matchAll(/\[(\w+)\] has (.*)/g)].map(([, side, words]) => `${side} ${words}`).sort();
const EACH_ITS_OWN = [`PR ${OTHER} ${OTHER}`, `main ${OWN} ${OWN}`];

const suiteOf = (benchmark) => ({
  snippet: null,
  config: JSON.stringify({ suites: { s: { benchmarks: { name: 'b', ...benchmark } } } }),
  suite: { name: 's', params: {}, sourceCommit: null },
});

describe.skipIf(!secondNode)('a PR that pins another Node gets it', () => {
  test.each([
    ['NVM_DIR', 'versions/node', { '.nvmrc': `v${OTHER}\r\n` }],
    ['ASDF_DATA_DIR', 'installs/nodejs', { '.tool-versions': `nodejs ${OTHER} system` }],
  ])('from the folder in %s', async (variable, folder, pin) => {
    const root = scratch();
    mkdirSync(join(root, folder), { recursive: true });
    symlinkSync(secondNode, join(root, folder, OTHER));
    const { run } = await pipelineIn('process', { hostEnv: { ...process.env, [variable]: root } });
    expect(
      said(await run(repository({ ...LIBRARY, '.nvmrc': major(OWN) }, { '.nvmrc': major(OWN), ...pin }), SAY)),
    ).toEqual(EACH_ITS_OWN);
  });

  test.skipIf(!hasEngine)('from its official image, unless an image has been named', async () => {
    const docker = (...args) =>
      execFileSync('docker', [`--host=unix://${engine.socket}`, ...args], { encoding: 'utf8' }).trim();
    const [usual, pinned] = [commandHarness.image.name, `node:${major(OTHER)}-bookworm`];
    const container = docker('create', engine.image, 'true');
    docker('cp', `${secondNode}/.`, `${container}:/opt/node`);
    docker('commit', '--change', 'ENV PATH=/opt/node/bin:/usr/local/bin:/usr/bin:/bin', container, pinned);
    docker('rm', container);
    docker('tag', engine.image, usual);
    onTestFinished(() => void docker('rmi', usual, pinned));

    const sides = repository(LIBRARY, { '.node-version': major(OTHER) });
    const outcome = await (await pipelineIn('docker', { images: {} })).run(sides, SAY);
    expect([said(outcome), outcome.machine.image]).toEqual([EACH_ITS_OWN, pinned]);
    expect((await (await pipelineIn('docker')).run(sides, SAY)).failures).toMatchObject([
      { message: expect.stringContaining('Name an image that has every pinned version') },
    ]);
  });
});

describe('a pin that cannot be had', () => {
  test('ends the comparison before any build where the sides differ, and leaves the other heads theirs', async () => {
    const sides = repository({ ...LIBRARY, '.nvmrc': major(OWN) }, { '.nvmrc': '99' }, { '.nvmrc': `v${major(OWN)}` });
    const { failures, comparisons, log } = await runOnce(sides, "bench('b', () => require('./package.json'));");
    expect(failures.map(({ message }) => message)).toEqual([
      `The sides need their own versions of Node: main pins ${major(OWN)} in .nvmrc, PR pins 99 in .nvmrc, and 99 can't be had here. Install what is missing, with a version manager such as mise or beside the others.`,
    ]);
    expect([labelsOf(failures[0]), comparisons.map(({ results }) => results.length)]).toEqual([
      ['main', 'PR'],
      [0, 1],
    ]);
    expect(log).not.toContain('[PR] Building');
  });

  test('is a warning where they pin the same', async () => {
    const manifest = { ...LIBRARY['package.json'], devEngines: { runtime: { name: 'node', version: '^99' } } };
    const outcome = await runOnce(
      repository({ 'package.json': manifest }, { README: '' }),
      `${SAY} bench('b', () => {});`,
      LIST,
    );
    expect([outcome.planned, outcome.failures]).toEqual([['b'], []]);
    expect(outcome.warnings[0]).toContain(
      `package.json pins Node to ^99, which can't be had here, so ${OWN} was used.`,
    );
  });

  test('is judged alike for a package manager, which the build installs', async () => {
    const hostEnv = { ...process.env, npm_config_cache: scratch() };
    const { run } = await pipelineIn('process', { hostEnv, mirrors: { npm: (await startRegistry()).url } });
    const pinning = (version) => ({ 'package.json': { ...LIBRARY['package.json'], packageManager: `npm@${version}` } });
    const { dir, commits } = repository(pinning('98.0.0'), { README: '' }, pinning('99.0.0'));
    const { failures, warnings } = await run({ dir, commits }, "bench('b', () => {});", LIST);
    expect(failures).toMatchObject([
      { message: expect.stringContaining('main pins npm@98.0.0 in package.json, later pins npm@99.0.0') },
    ]);
    expect(warnings[0]).toContain('pins the package manager to npm@98.0.0');
  });

  test.skipIf(!findProgram('go'))('stops a suite of commands too, but no snippet that has no use for it', async () => {
    const sides = repository(
      { 'tool/go.mod': 'module m\n\ngo 1.16\n' },
      { 'tool/go.mod': 'module m\n\ngo 1.16\ntoolchain go1.99.1\n' },
    );
    const { failures } = await runOnce(sides, '', { request: suiteOf({ run: 'cd tool && go version' }) });
    expect(failures).toMatchObject([{ message: expect.stringContaining('PR pins 1.99.1 in tool/go.mod') }]);
    expect((await runOnce(sides, "bench('b', () => {});", LIST)).failures).toEqual([]);
  });
});
