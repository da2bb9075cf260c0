// One build of a project with the real library, whose executable is then driven launch by launch.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STANDARD_RULE } from '@perfbot/stats';
import { chooseBenchmarks, measureBenchmark } from '@perfbot/timing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fileTrials } from '../../packages/pipeline/src/trials/file-trials.js';
import { checkFirstCalls } from '../../packages/timing/src/slices/first-calls.js';
import { Launch } from '../../packages/timing/src/slices/launch.js';
import { harness, openCheckout } from './checkout.mjs';

// Debian's older release runs the conformance test. `npm run verify` provides a newer one.
const prefix = process.env.PERFBOT_TEST_BENCHMARK;
const FIND = 'Table/Find/20000/min_time:2.000/repeats:2';
const LATE = 'late "[a-z]+\\" é';

describe.skipIf(!prefix)('Google Benchmark', () => {
  let [dir, checkout, executables] = [];
  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), 'perfbot test '));
    cpSync(join(import.meta.dirname, 'project'), join(dir, 'work'), { recursive: true });
    checkout = await openCheckout(dir, { CMAKE_PREFIX_PATH: prefix, CXX: 'env c++' });
    ({ executables } = await checkout.build());
  });
  afterAll(() => rmSync(dir, { recursive: true }));

  async function launched(work, program = executables.speed.program) {
    rmSync(join(dir, 'work/calls.txt'), { force: true });
    const launch = new Launch({ sandbox: checkout.sandbox, program }, false);
    return launch
      .start()
      .then((loaded) => work(launch, loaded))
      .finally(() => launch.dispose());
  }
  const sliced = (name, counts, program) =>
    launched(async (launch) => {
      await launch.select(name);
      const slices = [];
      for (const count of counts) slices.push(await launch.slice(Math.abs(count), count < 0));
      await launch.finish(false);
      return slices;
    }, program);
  const metricsOf = ({ metrics }) => Object.fromEntries(metrics.map(({ name, value }) => [name, value]));

  test('switches the benchmarks on and the tests off, builds nothing else, and goes on after a broken one', () => {
    expect(Object.keys(executables).sort()).toEqual(['apart', 'broken', 'speed', 'whole']);
    expect(executables.broken.program.excerpt).toContain('This BENCHMARK is broken');
  });

  test("lists the library's own names, and numbers those that come twice", async () => {
    const stock = execFileSync('.perfbot/cpp/build/bench/speed', ['--benchmark_list_tests'], {
      cwd: join(dir, 'work'),
    });
    const names = await launched((_, { benchmarks }) => benchmarks.map(({ name }) => name));
    expect(names).toEqual([...stock.toString().trim().split('\n').slice(0, -1), `${LATE} [2]`]);
    expect(names).toContain(FIND);
  });

  test('serves many slices from one set-up, does not time it, and cleans up', async () => {
    const slices = await sliced(FIND, [1, 5, -5, 20, 3]);
    expect(slices.map(({ operations }) => operations)).toEqual([1, 5, 5, 20, 3]);
    expect(Math.max(...slices.map(({ accounts }) => accounts.cpuNs))).toBeLessThan(20e6);
    expect(slices.map(({ accounts }) => accounts.slept)).not.toContain(true);
    const { accounts } = slices[3];
    expect(metricsOf(slices[3]).items_per_second).toBeCloseTo((20 * 1e9) / accounts.runNs, 3);
    const calls = readFileSync(join(dir, 'work/calls.txt'), 'utf8');
    expect(calls).toBe('set-up\ntear-down\nset-up\ntear-down\nend of main\n');
  });

  test("gives each slice's counters", async () => {
    const slices = await sliced('Counters<int, char*>', [10, 1000]);
    expect(slices.map(metricsOf)).toEqual([10, 1000].map((total) => ({ size: 12, each: 3, total })));
    expect(slices[1].setUpNs).toBeGreaterThan(0);
  });

  test("does not repeat a long `Setup` for the counters' sake", async () => {
    await sliced('Prepared', [1, 1, 1]);
    expect(readFileSync(join(dir, 'work/calls.txt'), 'utf8')).toBe('set-up\nset-up\nend of main\n');
  });

  test('slices a unity build with link-time optimisation, and sees its values', async () => {
    const { program } = executables.whole;
    expect(await sliced('Paused/7', [3], program)).toMatchObject([{ operations: 3 }]);
    expect((await launched((launch) => launch.call('Paused/7'), program)).outputs).toEqual(['7']);
  });

  test('leaves pauses out', async () => {
    const [{ wallNs, accounts }] = await sliced('Paused', [10]);
    expect(wallNs - accounts.waitNs).toBeLessThan(50e6);
    expect(accounts.slept).toBe(false);
  });

  test('takes manual time as it is given', async () => {
    expect(await sliced('Manual/manual_time', [3, -3])).toMatchObject([
      { wallNs: 0.75e9, accounts: undefined },
      { wallNs: 0 },
    ]);
  });

  test('gives every thread the iterations of a slice', async () => {
    const slices = await sliced('Threads/real_time/threads:3', [10, -10, 500]);
    expect([slices[0], slices[2]].map(metricsOf)).toEqual([{ all: 30 }, { all: 1500 }]);
  });

  test.for([
    ['Fixed/iterations:7', [3, 30, 2], [3, 30, 2]],
    ['KeepRunning', [1, 1000, 30e6, 5], [1, 1000, 30e6, 5]],
    ['Batch', [1, 150], [100, 200]],
    ['Surroundings', [1], [1]],
  ])('%s gets what it was promised', async ([name, counts, operations]) => {
    expect((await sliced(name, counts)).map((slice) => slice.operations)).toEqual(operations);
  });

  test('says why a benchmark fails', async () => {
    await expect(sliced('Error/threads:8', [1])).rejects.toMatchObject({
      message: 'It reported an error.',
      excerpt: 'No such device',
    });
    await expect(sliced('Leaves', [1])).rejects.toThrow('before the end of its loop');
  });

  test('gives a benchmark that skips itself a row that says so', async () => {
    const side = { role: 'head', side: { label: 'PR' }, sandbox: checkout.sandbox, program: executables.speed.program };
    const deadline = checkout.sandbox.rules.deadline;
    const method = {
      rule: STANDARD_RULE,
      errorRate: 0.05,
      budgetSeconds: 1,
      deadline,
      cores: {},
      warmUp: harness.runner.warmUp,
    };
    expect((await measureBenchmark('Skips', [side], method)).results).toMatchObject([
      {
        verdict: 'skipped',
        failure: null,
        warnings: [expect.stringContaining('skipped on PR'), 'Not on this machine'],
      },
    ]);
  });

  test('leaves benchmarks in a shared library to whole launches, which work', async () => {
    const { listed, ownHarness } = executables.apart;
    expect([listed.names, ownHarness.neededBecause]).toEqual([
      ['a+b', 'aab'],
      'its benchmarks are in a shared library',
    ]);
    await checkout.step.run({ command: ['sh', '-c', ownHarness.run(['a+b'])], env: { BENCHMARK_MIN_TIME: '1x' } });
    const { benchmarks } = JSON.parse(readFileSync(join(dir, 'work', ownHarness.output)));
    expect(benchmarks).toMatchObject([{ name: 'a+b', iterations: 1 }]);
  });

  test('starts the rows of whole launches with the target too', async () => {
    const [entry, filters, { listed, program }] = [{}, ['apart > aab'], executables.apart];
    const file = { ...executables.apart, entry, list: chooseBenchmarks(listed, program, filters, 'apart > ') };
    const [{ trials }] = await fileTrials(entry, [{ benchmarkFiles: [file] }], harness.runner, filters);
    expect(trials).toMatchObject([{ names: filters, subjects: [{ name: 'apart > ' }] }]);
  });

  test('tells what a call gives to DoNotOptimize, but no address', async () => {
    const outputs = [];
    for (const name of [LATE, `${LATE} [2]`, 'Surroundings'])
      outputs.push(await launched((launch) => launch.call(name)));
    expect(outputs.map((called) => called.outputs)).toEqual([['1'], ['2'], [null]]);
  });

  test.for([
    ['other', true],
    ['pointer', false],
  ])('compares values only while their type can be described: %s', async ([head, outputsDiffer]) => {
    const { command, env } = executables.speed.program;
    const sides = Object.entries({ base: 'text', head }).map(([role, TEXT]) => ({
      role,
      side: { label: role },
      sandbox: checkout.sandbox,
      program: { command, env: { ...env, TEXT } },
    }));
    const found = await checkFirstCalls('Retyped', sides, 0);
    expect([found.outputsDiffer, found.warnings.length]).toEqual([outputsDiffer, Number(outputsDiffer)]);
  });

  test("moves the functions of the executable and of the repository's shared library, and loads that copy", async () => {
    const addresses = [];
    for (const seed of [1, 2]) {
      const program = await executables.speed.program.relink(checkout.step, seed);
      const [, library] = /libmix\.so\.1 => (.*) \(/.exec(execFileSync('ldd', program.command));
      const find = (file, name) =>
        Number.parseInt(new RegExp(`(\\w+) T _Z\\d+${name}`).exec(execFileSync('nm', [file]))[1], 16);
      const [manual, fixed] = ['Manual', 'Fixed'].map((name) => find(program.command[0], name));
      addresses.push({ mix: find(library, 'Mix'), apart: manual - fixed, inLine: manual % 64 });
      expect(await sliced('Batch', [1], program)).toMatchObject([{ operations: 100 }]);
    }
    expect(addresses[0].mix).not.toBe(addresses[1].mix);
    expect(addresses[0].apart).not.toBe(addresses[1].apart);
    expect(addresses.map(({ inLine }) => inLine)).toEqual([0, 0]);
  });

  test("profiles only the user's frames", async () => {
    const sampler = harness.runner.samplerFor(false);
    const folder = `${checkout.sandbox.folders.scratch}/`;
    const { windows } = await launched(
      async (launch) => {
        await launch.select('Batch');
        await launch.startProfile({ purpose: 'stacks', switchesPerf: false });
        await launch.slice(10000, false);
        const profiled = await launch.stopProfile();
        await launch.finish(false);
        return profiled;
      },
      sampler.wrap(executables.speed.program, folder, checkout.sandbox.folders.tools),
    );
    const samples = await sampler.read({
      folder,
      readFirst: async (name) => readFileSync(folder + name),
      run: (_, command) => checkout.step.run({ command, env: {} }),
    });
    const timed = samples.filter(({ atNs }) => windows.some(([start, end]) => atNs > start && atNs < end));
    const stacks = timed.map(({ frames }) => frames.map(({ name, file }) => `${name} in ${file}`).join(', '));
    expect(stacks.filter((one) => one === 'Batch in speed, Mix in libmix.so').length).toBeGreaterThan(
      Math.max(5, stacks.length / 2),
    );
  });
});
