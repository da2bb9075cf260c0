// Situations in which the statistics are right, and the verdict could still mislead.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { passesGate } from '@perfbot/contracts';
import { describe, expect, test } from 'vitest';
import { runSuite } from '../suites/scene.js';
import { hasEngine } from '../support/services.js';
import { labelsOf, pipelineIn, repository, runOnce, scratch } from './scene.js';

const SPIN = 'const spin = (n) => { let x = 1; while (n--) x = Math.imul(x ^ n, 16777619); return x; };';
const library = (body, before = '') => ({ 'lib.mjs': `${SPIN}\n${before}\nexport const work = () => ${body};` });
const SNIPPET = "import { work } from './lib.mjs';\nbench('work', () => work());";

/** Does `how` in the launches with these numbers, of which the first lists the benchmarks. */
const inLaunches = (numbers, how) => `import fs from 'node:fs';
  const counter = ${JSON.stringify(join(scratch(), 'launches'))};
  fs.appendFileSync(counter, '.');
  if (${JSON.stringify(numbers)}.includes(fs.statSync(counter).size)) ${how};`;
const KILL = "process.kill(process.pid, 'SIGKILL')";
const FULL_DISK = "fs.writeFileSync('/dev/full', 'text')";
const slowerHead = (before) => repository(library('spin(2000) * 0', before), library('spin(20000) * 0'));

describe('what the machine does to a launch', () => {
  test.each([
    ['a kill', KILL],
    ['a full disk', FULL_DISK],
  ])('%s is tried again, while listing and while measuring', async (_, how) => {
    const { rows, failures, log } = await runOnce(slowerHead(inLaunches([1, 4], how)), SNIPPET);
    expect(failures).toEqual([]);
    expect(rows.work.ratio).toBeGreaterThan(3);
    expect(log.match(/so it is tried again/g)).toHaveLength(2);
  });

  test('is a failure if it persists', async () => {
    const report = await runOnce(slowerHead(inLaunches([1, 2, 3], KILL)), SNIPPET);
    expect(report.failures).toMatchObject([{ step: 'load', code: 'machine', sides: [{ label: 'main' }] }]);
    expect(passesGate(report)).toBe(false);
  });

  test("is not confused with the code's own exception", async () => {
    const { rows } = await runOnce(slowerHead(inLaunches([3], "throw new Error('rare bug')")), SNIPPET);
    expect(rows.work).toMatchObject({ verdict: 'failed', failure: { excerpt: expect.stringContaining('rare bug') } });
  });
});

describe('a benchmark is added only where the base lacks it', () => {
  const head = { 'lib.mjs': 'export const work = () => 1, fresh = () => [];', 'new.mjs': '', 'new.txt': '' };

  test.each([
    ['an export', "import { fresh } from './lib.mjs';"],
    ['a function', "import * as lib from './lib.mjs'; lib.fresh();"],
    ['a module', "import './new.mjs';"],
    ['a module that is named late', "await import(['./new', 'mjs'].join('.'));"],
    ['a file', "require('node:fs').readFileSync('new.txt');"],
  ])('%s', async (_, code) => {
    const { rows, failures } = await runOnce(repository(library(1), head), `${code}\nbench('a', () => []);`);
    expect([failures, rows.a?.verdict]).toEqual([[], 'added']);
  });

  test.each([
    ['throws', "throw new Error('broken')"],
    ['calls what is not there', '({}).gone()'],
    ['imports what is not there', "import 'left-pad'"],
    ['exits', 'process.exit(1)'],
  ])('a base that %s has failed', async (_, code) => {
    const { rows, failures } = await runOnce(repository(library(1, `${code};`), head), SNIPPET);
    expect([rows, failures.map(labelsOf)]).toEqual([{}, [['main']]]);
  });

  const SUITE = { benchmarks: [{ javascript: '*.bench.mjs' }] };

  test("a file that the base has and can't load has failed, and the head gets its number", async () => {
    const sides = repository({ ...library(1, "throw new Error('broken');"), 'a.bench.mjs': SNIPPET }, head);
    expect((await runSuite(sides, SUITE)).rows['a.bench.mjs > work time']).toMatchObject({
      verdict: 'failed',
      head: expect.any(Number),
      failure: { step: 'load', sides: [{ label: 'main' }] },
    });
  });

  test('what one side skips is skipped, and passes no gate', async () => {
    const file = `import { bench } from 'vitest'; import { work } from './lib.mjs';
      bench.skipIf(work() === 1)('on main', () => []); bench.skipIf(work() === 2)('on PR', () => []);`;
    const report = await runSuite(repository({ ...library(1), 'a.bench.mjs': file }, library(2)), SUITE);
    expect(Object.values(report.rows).map(({ verdict, warnings }) => [verdict, warnings[0]])).toEqual([
      ['skipped', 'It is skipped on main, and so was not compared.'],
      ['skipped', 'It is skipped on PR, and so was not compared.'],
    ]);
    expect(passesGate(report)).toBe(false);
  });

  test('benchmarks of one name are not paired by their order once another has joined them', async () => {
    const file = `import { bench } from 'vitest'; import { work } from './lib.mjs';
      for (const size of work()) bench('fill', () => Array(size).fill(0));`;
    const report = await runSuite(
      repository({ ...library('[90, 900]'), 'a.bench.mjs': file }, library('[9, 90, 900]')),
      SUITE,
    );
    expect(Object.values(report.verdicts)).toEqual(['failed', 'failed', 'failed']);
    expect(report.rows['a.bench.mjs > fill time'].failure.message).toContain('Give each its own name');
  });

  test("a base that falls back on its own benchmark says so in the report's files", async () => {
    const file = (name) => `import * as lib from './lib.mjs'; bench('a', () => lib.${name}());`;
    const other = (text) => `bench('b', () => ['${text}']);`;
    const sides = repository(
      { ...library('[]'), 'a.bench.mjs': file('work'), 'b.bench.mjs': other('old') },
      { ...head, 'a.bench.mjs': file('fresh'), 'b.bench.mjs': other('new') },
    );
    expect((await runSuite(sides, SUITE)).suite).toMatchObject({
      sharedFiles: ['b.bench.mjs'],
      unsharedFiles: ['a.bench.mjs'],
    });
  });
});

test("a set-up's server that has lost its address to the other side's is not measured", async () => {
  // An abstract socket, which leaves no file behind for the next launch.
  const socket = JSON.stringify(`\0${scratch()}`);
  const server = `require('net').createServer((one) => one.end()).listen(${socket}, () => console.log('up'));`;
  const { rows } = await runOnce(
    repository({ 'server.cjs': server }, { 'README.md': '' }),
    `const { once } = require('node:events');
     bench('ask', () => once(require('node:net').connect(${socket}).resume(), 'close'), {
       setup: () => new Promise((done) => require('node:child_process').spawn('node', ['server.cjs']).on('exit', done).stdout.on('data', done)),
     });`,
  );
  expect(rows.ask).toMatchObject({
    verdict: 'failed',
    failure: { message: expect.stringContaining("other side's server") },
  });
});

test('outputs differ where each side steadily returns something else', async () => {
  const { rows } = await runOnce(
    repository(library(42), library(7)),
    `import { work } from './lib.mjs';
     bench('wrong', async () => ({ sum: work() }));
     bench('right', () => [process.cwd(), require('node:os').tmpdir(), work() > 0]);
     bench('random', () => work() + Math.random());`,
  );
  expect(Object.values(rows).map(({ outputsDiffer }) => outputsDiffer)).toEqual([true, false, false]);
  expect(rows.wrong.warnings[0]).toContain('{sum: 42} on main, but {sum: 7} on PR');
});

test('a benchmark that uses up its input is told so', async () => {
  const { rows } = await runOnce(
    repository(library('numbers.sort((a, b) => a - b)', 'const numbers = [5, 3, 9, 1, 7];')),
    `import { work } from './lib.mjs';
     const letters = 'abc'[Symbol.iterator]();
     let turn = 0;
     bench('sorts', () => work());
     bench('iterates', () => [...letters]);
     bench('goes round', () => [turn++ % 20 === 0]);
     bench('fresh', (list) => list.sort(), { input: () => [2, 1] });`,
  );
  expect(Object.values(rows).map(({ warnings }) => warnings.find((one) => /use\w* up/.test(one)))).toEqual([
    expect.stringContaining('uses up its input (numbers)'),
    expect.stringContaining('seems to use up its input'),
    undefined,
    undefined,
  ]);
});

test('work that has moved to load time is named beside the gain', async () => {
  const { run } = await pipelineIn('process', { limits: { benchmarkSeconds: 20 } });
  const { rows } = await run(
    repository(library('spin(50_000) * 0'), library('spin(500) * table', 'const table = spin(1e8) * 0;')),
    SNIPPET,
  );
  expect(rows.work).toMatchObject({ verdict: 'better', outputsDiffer: false });
  expect(rows.work.warnings).toContainEqual(
    expect.stringMatching(/moved to load time.* ms longer.* calls to win that back/),
  );
});

test.runIf(availableParallelism() > 1).for(['process', 'docker'])(
  'in %s, a benchmark with several threads keeps several cores, and one without gets one',
  async (sandbox, { skip }) => {
    if (sandbox === 'docker' && !hasEngine) skip();
    const { run } = await pipelineIn(sandbox, { cores: null });
    const { rows, machine, log } = await run(
      repository({ 'a.txt': '' }),
      `import { pbkdf2 } from 'node:crypto';
       import { readFileSync } from 'node:fs';
       const cores = () => /Cpus_allowed_list:\\s*(.*)/.exec(readFileSync('/proc/self/status'))[1];
       const atStart = cores();
       const derive = () => new Promise((done) => pbkdf2('key', 'salt', 20_000, 32, 'sha256', done));
       const tell = (name) => ({ teardown: () => console.log(name, atStart === cores() ? 'stayed' : 'moved') });
       bench('threads', () => Promise.all([derive(), derive(), derive()]), tell('threads'));
       bench('plain', () => Math.random(), tell('plain'));`,
    );
    expect([rows.threads.isParallel, rows.plain.isParallel]).toEqual([true, undefined]);
    expect(machine.parallelCores.length).toBeGreaterThan(1);
    expect(Object.keys(rows)).toEqual(['threads', 'plain']);
    expect(log.match(/(threads|plain) (stayed|moved)/g)).toEqual(['plain moved', 'threads stayed']);
  },
);

test.runIf(availableParallelism() > 1)(
  'pairs are measured at once on cores of their own, and a benchmark that fails among them is measured alone',
  async () => {
    const { run } = await pipelineIn('process', { cores: null });
    const { rows, log } = await run(
      repository({ 'a.txt': '' }, { 'a.txt': 'b' }),
      `import { createServer } from 'node:net';
       import { once } from 'node:events';
       const listen = () => once(createServer().unref().listen('\\0' + process.cwd()), 'listening');
       bench('listens', () => Math.random(), { setup: listen });`,
    );
    expect(log).toContain('listens failed beside other launches, and is tried alone');
    expect(rows.listens).toMatchObject({ failure: null, pairs: 4 });
    expect(rows.listens.warnings[0]).toContain('It failed beside other launches, and not alone');
  },
);
