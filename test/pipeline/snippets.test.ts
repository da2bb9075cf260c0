import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../support/services.js';
import { labelsOf, pipelineIn, repository, runOnce, scratch, writeFiles } from './scene.js';

const LIBRARY = {
  'package.json': { name: 'sample', main: 'index.js', imports: { '#lib': './index.js' } },
  'index.js': 'exports.split = (text) => text.split(",");',
  'module.mjs': 'export const join = (list) => list.join();',
  'data.json': '{ "text": "a,b" }',
  'src/shapes.ts': `import { readFileSync } from 'node:fs';
    export enum Shape { Round = 'round' }
    export const beside = (): string => readFileSync(new URL('./beside.txt', import.meta.url), 'utf8');`,
  'src/beside.txt': 'near',
};

describe('a snippet is a file at the root of the checkout', () => {
  test.each([
    [
      'an ES module',
      'javascript',
      `import { bench } from 'perfbot';
       import { readFileSync, writeFileSync } from 'node:fs';
       import { split } from 'sample';
       import lib from '#lib';
       import data from './data.json' with { type: 'json' };
       const { join } = await import('./module' + '.mjs');
       writeFileSync('made.txt', readFileSync(new URL('./src/beside.txt', import.meta.url)));
       bench(join([...split(data.text), lib.split === split, readFileSync('made.txt')]), () => split('a,b'));`,
      'a,b,true,near',
    ],
    [
      'CommonJS in sloppy mode',
      'javascript',
      `const { bench } = require('perfbot');
       undeclared = require('./index').split(require('./data.json').text);
       bench(undeclared[1] + require('fs').readFileSync(__dirname + '/src/beside.txt'), () => [...undeclared]);`,
      'bnear',
    ],
    [
      'CommonJS that registers late',
      'javascript',
      `(async () => {
         await new Promise((wake) => setTimeout(wake, 20));
         bench('late', () => require('sample').split('a,b'));
       })();`,
      'late',
    ],
    [
      'a mix of both',
      'javascript',
      `import { join } from './module.mjs';
       const __dirname = 'own';
       bench(join(require('./index.js').split(__dirname)), () => join([1, 2]));`,
      'own',
    ],
    [
      'TypeScript that imports TypeScript',
      'typescript',
      `import { beside, Shape } from './src/shapes.js';
       const name: string = Shape.Round + beside();
       bench(name, (): string[] => name.split('n'));`,
      'roundnear',
    ],
  ])('%s', async (_, language, code, name) => {
    const { rows, failures, warnings } = await runOnce(repository(LIBRARY), code, { language });
    expect([failures, warnings]).toEqual([[], []]);
    expect(Object.keys(rows)).toEqual([name]);
    expect(rows[name]).toMatchObject({ verdict: 'added', base: null, ratio: null, head: expect.any(Number) });
  });
});

test('parameters multiply, and set-up, inputs and teardown stay outside the timing', async () => {
  const { rows, log } = await runOnce(
    repository(LIBRARY),
    `const spin = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };
     bench('fresh', (input) => { if (input.used) throw new Error('reused'); input.used = true; }, {
       params: { size: [1, 2], mode: ['fast'] },
       setup: async ({ size, mode }) => (spin(100), mode + size),
       input: () => (spin(1), { used: false }),
       teardown: (state) => console.log('done with', state),
     });`,
  );
  expect(Object.keys(rows)).toEqual(['fresh(size: 1, mode: fast)', 'fresh(size: 2, mode: fast)']);
  for (const row of Object.values(rows)) expect(row.head).toBeLessThan(0.5e6);
  expect(log).toContain('done with fast2');
});

test('a thenable is awaited, a child process counts, and a snippet that loads nothing from the repository is told so', async () => {
  const { rows, warnings } = await runOnce(
    repository(LIBRARY),
    `const { execFileSync } = require('node:child_process');
     bench('thenable', () => ({ then: (wake) => setTimeout(wake, 5) }));
     bench('child', () => execFileSync(process.execPath, ['-e', 'while (process.cpuUsage().user < 60000);']));`,
  );
  expect(rows.thenable.head).toBeGreaterThan(2e6);
  expect(rows.child.head).toBeGreaterThan(40e6);
  expect(warnings).toEqual([expect.stringContaining('loaded nothing from the repository')]);
});

test.each([
  ['a thread', '', `new Worker('for (;;);', { eval: true }).unref();`],
  ['a timer', 'setTimeout(mix, 0, 200_000);', ''],
])("what one side leaves to %s is its own cost, and is not taken out of the other's", async (_, inCall, atStart) => {
  const library = (call, start) => ({
    'work.mjs': `import { Worker } from 'node:worker_threads';
      function mix(rounds) { let state = 1; while (rounds--) state = Math.imul(state ^ rounds, 16777619); return state; }
      export function work() { ${call} return mix(2000); }
      ${start}`,
  });
  const { rows } = await runOnce(
    repository(library('', ''), library(inCall, atStart)),
    "import { work } from './work.mjs'; bench('work', work);",
  );
  expect(rows.work.ratio).toBeGreaterThan(1.2);
});

test("a thread that never rests on either side doesn't drown a change", async () => {
  const library = (rounds) => ({
    'work.mjs': `import { Worker } from 'node:worker_threads';
      new Worker('for (;;);', { eval: true }).unref();
      export function work() { let state = 1; for (let i = 0; i < ${rounds}; i++) state = Math.imul(state ^ i, 16777619); work.last = state; }`,
  });
  const { rows } = await runOnce(
    repository(library(2000), library(7000)),
    "import { work } from './work.mjs'; bench('work', work);",
  );
  expect(rows.work.ratio).toBeGreaterThan(2);
  expect(rows.work.warnings).toContainEqual(expect.stringContaining('never rests'));
});

test('where the native esbuild does not run, the WebAssembly one compiles', () => {
  const dir = writeFiles(scratch(), { 'snippet.ts': "bench('typed' as string, () => 1);" });
  const compile = fileURLToPath(
    new URL('../../packages/harnesses/dist/javascript/builder/compile.js', import.meta.url),
  );
  const env = { ...process.env, ESBUILD_BINARY_PATH: findProgram('false') };
  const answer = execFileSync('sh', ['-c', 'node "$0" snippet.ts 4>&1', compile], { cwd: dir, env });
  expect(readFileSync(JSON.parse(answer).file, 'utf8')).toContain('bench("typed", ');
});

test('a real change gets its verdict', async () => {
  const library = (rounds, name) => ({
    'index.js': `exports.name = '${name}';
      exports.work = (n = ${rounds}) => { let h = 0; for (let i = 0; i < n; i++) h = (h * 31 + i) | 0; exports.last = h; };`,
  });
  const { run } = await pipelineIn('process', { limits: { benchmarkSeconds: 20 } });
  const { rows, samples } = await run(
    repository(library(1000, 'old'), library(4000, 'new')),
    `const { work, name } = require('./index.js');
     bench('more', () => work());
     bench('less', () => work(name === 'old' ? 4000 : 1000));`,
  );
  expect(Object.values(rows).map(({ name, verdict }) => [name, verdict])).toEqual([
    ['more', 'worse'],
    ['less', 'better'],
  ]);
  expect(rows.more.ratio).toBeCloseTo(rows.more.head / rows.more.base);
  expect(rows.more.ratio).toBeGreaterThan(2);
  expect(new Set(samples.filter((one) => one.benchmark === 'more').map((one) => one.pair)).size).toBe(rows.more.pairs);
});

describe('a failure explains itself', () => {
  const twoSides = () =>
    repository(LIBRARY, { 'index.js': 'exports.split = () => null.length; exports.fresh = () => [];' });

  test.each([
    ['const a = 1;\nconst b = ;', 'compile', /Unexpected ";"[\s\S]*snippet\.js:2:10/],
    ["import 'left-pad';", 'compile', /Could not resolve "left-pad"/],
    ["\n\nthrow new RangeError('early');", 'load', /RangeError: early\n\s+at .*snippet\.js:3:7/],
    ["bench('a', () => 1);\nbench('a', () => 2);", 'load', /Two benchmarks are named "a"/],
    ["bench('a', () => 1, { time: 5 });", 'load', /no option time/],
    ['bench(() => 1);', 'load', /needs a name and a function/],
  ])('%j fails to %s on both sides, said once', async (code, step, excerpt) => {
    const { failures, rows } = await runOnce(twoSides(), code);
    expect(failures).toEqual([expect.objectContaining({ step, excerpt: expect.stringMatching(excerpt) })]);
    expect(labelsOf(failures[0])).toEqual(['main', 'PR']);
    expect(rows).toEqual({});
  });

  test('broken benchmarks leave the others their results', async () => {
    const { run } = await pipelineIn('process', { limits: { callSeconds: 3 } });
    const { rows } = await run(
      twoSides(),
      `const lib = require('sample');
       bench('throws on the PR', () => lib.split('a'));
       bench('rejects', async () => { throw 'text'; });
       bench('never settles', () => new Promise(() => {}));
       bench('endless on the PR', () => { while (lib.fresh); });
       bench('bad set-up', () => 1, { setup() { throw new Error('no data'); } });
       bench('works', () => JSON.stringify(lib));`,
    );
    const told = ({ failure }) => failure && [labelsOf(failure).join(), failure.cause, failure.message];
    expect(Object.values(rows).map(told)).toEqual([
      ['PR', 'error', 'The benchmark threw an exception.'],
      ['main,PR', 'error', 'The benchmark threw an exception.'],
      ['main,PR', 'error', 'The benchmark waits for a promise that never settles.'],
      ['PR', 'time', 'A call of the benchmark did not finish within the time limit of 3 s.'],
      ['main,PR', 'error', 'The set-up threw an exception.'],
      null,
    ]);
    expect(rows['throws on the PR']).toMatchObject({ verdict: 'failed', base: expect.any(Number), head: null });
    expect(rows['throws on the PR'].failure.excerpt).toMatch(/TypeError.*\n.*\(index\.js:1:\d+\)\n.*snippet\.js:2/);
    expect(rows.works.pairs).toBeGreaterThan(0);
  });

  test('a snippet that needs a new export gives the numbers of the PR', async () => {
    const code = "import { fresh } from 'sample';\nbench('fresh', () => fresh());";
    const { rows, failures, warnings } = await runOnce(twoSides(), code);
    expect(failures).toEqual([]);
    expect(rows.fresh).toMatchObject({ verdict: 'added', head: expect.any(Number) });
    expect(warnings).toEqual([expect.stringMatching(/doesn't load on main.*'fresh' not found/)]);
  });

  test.each([
    ['a.mjs', 'export const b = (;', 'There is a syntax error at a.mjs:2.'],
    ['a.cjs', 'exports.b = (;', 'There is a syntax error at a.cjs:2.'],
    ['a.ts', 'export const b = (;', "The repository's code doesn't compile, at a.ts:2."],
    ['a.mjs', "JSON.parse('{');", 'An exception was thrown at a.mjs:2.'],
    ['a.mjs', "import './gone.js';", 'An exception was thrown at a.mjs.'],
  ])("a fault in the PR's own %s, %j, is not put down to the snippet", async (path, line, message) => {
    const commits = repository({ [path]: '' }, { [path]: `\n${line}` });
    const { failures } = await runOnce(commits, `import './${path}';\nbench('a', () => 1);`);
    expect(failures.map((failure) => [labelsOf(failure), failure.message])).toEqual([[['PR'], message]]);
  });

  test.each([
    ['let a;', {}, /has no benchmarks/],
    ["bench('a', () => 1);", { request: { filters: ['b*'] } }, /No benchmark matches b\*/],
    ["bench('a', () => 1, { params: { n: [1, 2, 3] } });", { maxBenchmarks: 2 }, /3 benchmarks, and the limit is 2/],
  ])('%j is refused before anything is measured', async (code, job, message) => {
    const { failures, samples } = await runOnce(repository(LIBRARY), code, job);
    expect(failures).toEqual([expect.objectContaining({ message: expect.stringMatching(message) })]);
    expect(samples).toEqual([]);
  });

  test("the job's time limit names the benchmarks that it cost", async () => {
    const { run } = await pipelineIn('process', { limits: { jobSeconds: 600 } });
    onTestFinished(() => vi.useRealTimers());
    const onProgress = ({ subject }) => {
      if (subject === 'a') vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 601_000 });
    };
    const { rows } = await run(repository(LIBRARY), "bench('a', () => 1);", { onProgress });
    expect(rows.a).toMatchObject({ verdict: 'failed', failure: { cause: 'time' } });
  });
});

test('an exception outside the call fails a benchmark that is too slow for many slices', async () => {
  const code = `bench('late', () => {
    process.nextTick(() => { throw new Error('thrown later'); });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  });`;
  const { rows } = await runOnce(repository({ a: '' }), code);
  expect(rows.late).toMatchObject({ verdict: 'failed', failure: { excerpt: expect.stringContaining('thrown later') } });
});
