import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allowedCores } from '@perfbot/sandbox';
import { describe, expect, test } from 'vitest';
import { labelsOf, repository, scratch } from '../pipeline/scene.js';
import { hasEngine } from '../support/services.js';
import { runSuite, suitesIn } from './scene.js';

const sides = (base, head) => repository({ 'run.sh': base }, { 'run.sh': head });
const RUN = { name: 'a', run: 'sh run.sh' };

describe.each(['process', 'docker'])('in the %s sandbox', (sandbox) => {
  test.skipIf(sandbox === 'docker' && !hasEngine)('a command has its time, CPU time and peak memory', async () => {
    const run = await suitesIn(sandbox, { limits: { benchmarkSeconds: 5 } });
    const hold = (megabytes) => `exec perl -e '$text = "x" x (${megabytes} * 2 ** 20 + $$ % 2)'`;
    const { rows, zip } = await run(repository({ 'hold.sh': hold(4) }, { 'hold.sh': hold(24) }), {
      benchmarks: [
        { name: 'sleep', run: 'sleep 0.1', rounds: 3 },
        { name: 'hold', run: 'sh hold.sh', rounds: 4, metrics: { memory: null } },
        { name: 'nothing', run: 'true', rounds: 8, metrics: { time: null, memory: null } },
      ],
    });
    expect(rows['sleep time']).toMatchObject({ pairs: 3, unit: 'ns' });
    expect(rows['sleep cpu'].head).toBeLessThan(rows['sleep time'].head / 3);
    expect(rows['hold memory'].verdict).toBe('worse');
    expect(rows['hold memory'].difference).toBeGreaterThan(19 * 2 ** 20);
    expect(rows['nothing memory'].verdict).toMatch(/same|inconclusive/);
    expect(zip['rounds/sleep/time.csv']).toMatch(/^round,sleep on main \(ns\),sleep on PR \(ns\)\n1,\d+,\d+\n/);
  });
});

const hasPressureAccounts = existsSync('/proc/pressure/cpu');

test.skipIf(!hasEngine || !hasPressureAccounts)(
  "a command's time has its sleep, but not another's use of its core",
  async () => {
    const run = await suitesIn('docker', { cores: (await allowedCores()).slice(-1) });
    const neighbour = "for one in 1 2 3 4 5 6 7; do perl -e 'alarm 60; 1 while 1' & done";
    const common = { prepare: ['sh run.sh'], rounds: 2 };
    const { rows } = await run(sides(neighbour, 'true'), {
      benchmarks: [
        { ...common, name: 'work', run: "perl -e '1 while (times)[0] < 0.05'" },
        { ...common, name: 'sleep', run: 'sleep 0.1' },
      ],
    });
    // The base shares the core with seven processes of its own, and that counts.
    expect(rows['work time'].base).toBeGreaterThan(3 * rows['work cpu'].base);
    expect(rows['work time'].head).toBeLessThan(3 * rows['work cpu'].head);
    expect(rows['sleep time'].head).toBeGreaterThan(30e6);
  },
);

test.skipIf(!hasEngine)('a command that outgrows a limit is named, and the next benchmark runs', async () => {
  const run = await suitesIn('docker', { limits: { memoryBytes: 100 * 2 ** 20 } });
  const { rows } = await run(sides('true', `exec perl -e '$text = "x" x (2 ** 30 + $$)'`), {
    benchmarks: [
      { ...RUN, metrics: { time: null } },
      { name: 'endless', run: 'echo started; sleep 600', timeout: '1s' },
      { name: 'after', run: 'echo n=1', metrics: { n: { pattern: 'n=(.)', exact: true } } },
    ],
  });
  expect(rows['a time']).toMatchObject({ verdict: 'failed', base: expect.any(Number), failure: { cause: 'memory' } });
  expect(rows['endless time'].failure).toMatchObject({ cause: 'time', excerpt: 'started' });
  expect(rows['after n'].verdict).toBe('same');
});

test('numbers from the output keep their units, directions and thresholds', async () => {
  const { rows, verdicts } = await runSuite(
    sides(
      'echo "boot 990 ns"; echo "rate 100 req/s"; echo "score 5"; echo "leaks 0"; echo "heap 1000 kB"; echo "gone 1"; echo "odd 1 apples"',
      'echo "boot 1,1 \u00b5s"; echo "rate 50 req/s"; echo "score 6"; echo "leaks 3"; echo "heap 1.04 MB"; echo "odd 1 pears"',
    ),
    {
      benchmarks: {
        ...RUN,
        metrics: {
          boot: { pattern: 'boot (.+)' },
          rate: { pattern: 'rate (.+)' },
          score: { pattern: 'score (.+)', better: 'bigger' },
          leaks: { pattern: 'leaks (.+)' },
          heap: { pattern: 'heap (.+)', threshold: '5%' },
          gone: { pattern: 'gone (.+)' },
          odd: { pattern: 'odd (.+)' },
        },
      },
    },
  );
  expect(verdicts).toEqual({
    'a boot': 'worse',
    'a rate': 'worse',
    'a score': 'better',
    'a leaks': 'worse',
    'a heap': 'same',
    'a gone': 'failed',
    'a odd': 'failed',
  });
  expect(rows['a boot']).toMatchObject({ base: 990, head: 1100, unit: 'ns' });
  expect(rows['a leaks']).toMatchObject({ ratio: null, difference: 3 });
  expect(rows['a heap'].warnings).toEqual([expect.stringContaining('threshold of 5%')]);
  expect(rows['a gone']).toMatchObject({ base: 1, head: null, failure: { message: expect.stringMatching(/No line/) } });
  expect(labelsOf(rows['a gone'].failure)).toEqual(['PR']);
});

test('parts are reported apart, and their whole leaves out what one side lacks', async () => {
  const metrics = { n: { pattern: '(?<part>\\w+)=(\\d+)' } };
  const { rows, verdicts } = await runSuite(
    sides('echo x=10; echo y=30; echo old=500', 'echo x=20; echo y=30; echo new=900'),
    {
      benchmarks: [
        { ...RUN, metrics },
        { ...RUN, name: 'b', metrics, combine: 'mean' },
      ],
    },
  );
  expect(verdicts).toMatchObject({ 'a/x n': 'worse', 'a/y n': 'same', 'a/old n': 'removed', 'a/new n': 'added' });
  expect(rows['a n']).toMatchObject({ base: 40, head: 50, verdict: 'worse' });
  expect(rows['b n']).toMatchObject({ base: 20, head: 25 });
});

test('variants are prepared once on each side, and all take turns in every round after the warm-up', async () => {
  const trace = join(scratch(), 'trace');
  const note = (word) => `echo "${word} $PERFBOT_VARIANT $(cat run.sh)" >> "$TRACE"`;
  const { rows, zip } = await runSuite(sides('base', 'head'), {
    params: { TRACE: trace },
    benchmarks: {
      name: '=boot',
      run: `${note('run')}; echo >> "$PERFBOT_VARIANT.runs"; echo "n=$(wc -l < "$PERFBOT_VARIANT.runs")"`,
      warmup: 2,
      rounds: 3,
      metrics: { n: { pattern: 'n=(.+)' } },
      variants: { x: { prepare: note('prepare') }, y: null, broken: { prepare: 'echo no; exit 3' } },
    },
  });
  const lines = readFileSync(trace, 'utf8').trim().split('\n');
  expect(lines.splice(0, 2)).toEqual(['prepare x base', 'prepare x head']);
  expect(lines).toHaveLength(20);
  for (let round = 0; round < 5; round++)
    expect(lines.slice(4 * round, 4 * round + 4).sort()).toEqual([
      'run x base',
      'run x head',
      'run y base',
      'run y head',
    ]);
  expect(zip['rounds/=boot/n.csv']).toBe(
    "round,'=boot(x) on main,'=boot(x) on PR,'=boot(y) on main,'=boot(y) on PR\n1,3,3,3,3\n2,4,4,4,4\n3,5,5,5,5\n",
  );
  expect(rows['=boot(broken) n'].failure).toMatchObject({
    message: 'The preparation exited with status 3.',
    excerpt: 'no',
  });
});

test('a parameter is only ever a variable, and rebuilds only where the build names it', async () => {
  const run = await suitesIn('process');
  const suite = {
    params: { WIDTH: 1, TEXT: 'a' },
    build: 'head -c "$WIDTH" /dev/zero > built',
    benchmarks: {
      name: 'a',
      run: 'printf %s "$TEXT" > said',
      metrics: { built: { size: 'built' }, said: { size: 'said' } },
    },
  };
  const commits = sides('', '');
  await run(commits, suite);
  const text = "$(touch x); '\n`é";
  const again = await run(commits, suite, { params: { TEXT: text } });
  expect(again.log).not.toContain('Building');
  expect(again.rows['a said']).toMatchObject({ head: Buffer.byteLength(text), pairs: 1 });
  expect((await run(commits, suite, { params: { WIDTH: '7' } })).rows['a built'].head).toBe(7);
});

describe("another harness's results", () => {
  const printed = (lines, status = 0) =>
    `printf '%s\\n' 'pkg: p' ${lines.map((line) => `'${line}'`).join(' ')}; exit ${status}`;
  const GO = { run: 'sh run.sh', format: 'go' };

  test('a failed benchmark is no zero, and takes no other with it', async () => {
    const { rows, said, failures } = await runSuite(
      sides(
        printed(['BenchmarkA 9 10 ns/op 7 widgets', 'BenchmarkB 9 10 ns/op', 'BenchmarkC 9 10 ns/op', 'PASS']),
        printed(['BenchmarkA 9 20 ns/op 7 widgets', '--- FAIL: BenchmarkB', '    b_test.go:3: boom', 'FAIL'], 1),
      ),
      { benchmarks: GO },
    );
    const verdicts = Object.values(rows).map(({ name, verdict, head }) => [name.at(-1), verdict, head]);
    expect(verdicts).toEqual([
      ['A', 'worse', 20],
      ['B', 'failed', null],
      ['C', 'failed', null],
    ]);
    expect(said).toMatch(/widgets is left out/);
    expect(failures).toEqual([]);
  });

  test("an earlier launch's file is not read again, and cut-off JSON is refused by name", async () => {
    const write = `echo '[{"name":"n","unit":"ms","value":1}]' > out.json`;
    const benchmarks = { run: 'sh run.sh', format: 'custom-smaller', output: 'out.json' };
    const once = await runSuite(sides(write, `[ -e done ] || ${write}; touch done`), { benchmarks });
    expect(once.rows['n time'].failure.message).toBe('The command left no out.json.');
    const cut = await runSuite(sides(write, `${write}; truncate -s 20 out.json`), { benchmarks });
    expect(cut.rows['n time'].failure.message).toMatch(/cut off/);
  });

  test('a filter chooses among its rows', async () => {
    const script = printed(['BenchmarkA 9 10 ns/op', 'BenchmarkB 9 10 ns/op', 'PASS']);
    const { rows } = await runSuite(sides(script, script), { benchmarks: GO }, { request: { filters: ['*B'] } });
    expect(Object.values(rows)).toMatchObject([{ name: expect.stringMatching(/BenchmarkB$/), verdict: 'same' }]);
  });
});

test("a suite's time limit holds for its build", async () => {
  const { failures } = await runSuite(sides('', ''), { timeout: '1s', build: 'sleep 600', benchmarks: RUN });
  expect(failures).toContainEqual(expect.objectContaining({ cause: 'time' }));
});
