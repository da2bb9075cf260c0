import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Reading, readResults } from '../index.js';

const sample = (file: string) => readFileSync(new URL(`../../samples/${file}`, import.meta.url), 'utf8');
const read = (document: unknown) => readResults(JSON.stringify(document));
const times = ({ results }: Reading) =>
  Object.fromEntries(results.filter(({ metric }) => metric === 'time').map(({ name, value }) => [name, value]));
const metrics = ({ results }: Reading, of: string) =>
  results
    .filter(({ name }) => name === of)
    .map(({ metric, value, unit, direction }) => [metric, value, unit, direction]);
const failures = ({ failed }: Reading) => failed.map(({ name }) => name);

describe('BenchmarkDotNet', () => {
  const text = sample('benchmarkdotnet.json');
  const jobs = (...names: string[]) =>
    read({
      Benchmarks: names.map((job, n) => ({
        FullName: 'A.B',
        MethodTitle: "'To: do'",
        DisplayInfo: `A.'To: do': ${job}`,
        Statistics: { Median: n },
      })),
    });

  test('classes, parameters and jobs tell benchmarks apart', () => {
    const reading = readResults(text);
    expect(times(reading)).toEqual({
      'Demo.Text.Encode(Size: 8)': 41.5,
      'Demo.Hash.Encode [.NET 8.0]': 1250.25,
      'Demo.Hash.Encode [Runtime=.NET 9.0, Toolchain=corerun]': 1100,
    });
    expect(failures(reading)).toEqual(['Demo.Hash.Throws']);
    expect(metrics(reading, 'Demo.Text.Encode(Size: 8)').slice(1)).toEqual([
      ['allocated', 40, 'B', 'smaller'],
      ['gen0', 2, '/1k ops', 'smaller'],
      ['gen1', 0, '/1k ops', 'smaller'],
      ['gen2', 0, '/1k ops', 'smaller'],
      ['CacheHits', 2, 'Count', 'bigger'],
    ]);
  });

  test('another generated id and checkout give the same names', () => {
    expect(readResults(text.replace('QWXZKL', 'ABCDEF').replace('/checkout', 'C:\\\\my work'))).toEqual(
      readResults(text),
    );
  });

  test('jobs that differ only in a count or a path stay apart', () => {
    expect(Object.keys(times(jobs('Job-AAAAAA(WarmupCount=1)', 'Job-BBBBBB(WarmupCount=2)')))).toEqual([
      'A.B [WarmupCount=1]',
      'A.B [WarmupCount=2]',
    ]);
    expect(
      Object.keys(times(jobs('Job-AAAAAA(Toolchain=/x/a/run)', 'Dry(Toolchain=/x/b/run, Arguments=/p:A=1)'))),
    ).toEqual(['A.B [Toolchain=a/run]', 'A.B [Dry, Toolchain=b/run, Arguments=/p:A=1]']);
  });
});

test('JMH has a benchmark for each mode, and no throughput is no result', () => {
  const reading = readResults(sample('jmh.json'));
  expect(times(reading)).toEqual({
    'demo.Text.repeat(size: 8) [thrpt]': 400,
    'demo.Text.repeat(size: 8) [avgt]': 410,
    'demo.Text.load [ss, 4 threads]': 1.5e9,
  });
  expect(metrics(reading, 'demo.Text.repeat(size: 8) [avgt]').slice(1)).toEqual([
    ['gc.alloc.rate', 111.5, 'MB/sec', null],
    ['allocated', 48, 'B', 'smaller'],
    ['gc.time', 12e6, 'ns', null],
  ]);
  expect(failures(reading)).toEqual(['demo.Text.stalls [thrpt]']);
});

test('only what JMH measures for one call has a better way', () => {
  const directions = (threads, units) => {
    const secondaryMetrics = Object.fromEntries(
      Object.entries(units).map(([key, scoreUnit]) => [key, { score: 1, scoreUnit }]),
    );
    const primaryMetric = { score: 1, scoreUnit: 'us/op' };
    const { results } = read([{ benchmark: 'a', mode: 'sample', threads, primaryMetric, secondaryMetrics }]);
    return results.filter(({ direction }) => direction).map(({ metric }) => metric);
  };
  const totals = { 'gc.time': 'ms', 'gc.count': 'counts', 'compiler.time.total': 'ms', 'class.load': 'classes/sec' };
  const ofCalls = { 'class.load.norm': 'classes/op', 'p0.50': 'us/op', 'p1.00': 'us/op', own: 'us/op' };
  expect(directions(1, { ...totals, ...ofCalls })).toEqual(['time', 'class.load.norm', 'p0.50']);
  expect(directions(2, { ...totals, reader: 'us/op' })).toEqual(['time', 'reader']);
});

test("hyperfine's parameters are all in the name, whatever the command holds", () => {
  const results = ['2', '8'].map((threads) => ({ command: 'sha256 -n 2', median: 1, parameters: { threads } }));
  expect(Object.keys(times(read({ results })))).toEqual(['sha256 -n 2 (threads: 2)', 'sha256 -n 2 (threads: 8)']);
});

describe('Google Benchmark', () => {
  const legacy = (rows: Record<string, number>[]) =>
    read({ benchmarks: rows.flatMap(Object.entries).map(([name, real_time]) => ({ name, real_time })) });

  test('aggregates, complexity, counters and errors', () => {
    const reading = readResults(sample('google-benchmark.txt'));
    expect(times(reading)).toEqual({
      'BM_Copy/64': expect.closeTo(28.068, 2),
      'BM_Copy/4096': expect.closeTo(142.22, 2),
      'BM_Counted/repeats:2': expect.closeTo(0.459, 3),
    });
    expect(metrics(reading, 'BM_Copy/64')).toContainEqual([
      'throughput',
      expect.closeTo(2279209590, 0),
      'B/s',
      'bigger',
    ]);
    expect(metrics(reading, 'BM_Counted/repeats:2')).toContainEqual(['misses', 0, '', null]);
    expect(reading.failed).toEqual([{ name: 'BM_Broken', reason: 'no input file' }]);
    expect(reading.warnings).toEqual(['BM_Counted/repeats:2 has no usable value for ratio.']);
  });

  test("old versions' statistics are told from a name that only looks like one", () => {
    const rows = [
      { a: 1 },
      { a: 2 },
      { a: 9, a_mean: 4, a_stddev: 3 },
      { b_mean: 5, b_stddev: 1 },
      { running_mean: 7 },
    ];
    expect(times(legacy(rows))).toEqual({ a: 2, b: 5, running_mean: 7 });
  });

  test('a deviation alone is no result', () => {
    expect(legacy([{ a_stddev: 1 }])).toMatchObject({ results: [], failed: [{ name: 'a' }] });
  });

  test('a skipped benchmark has no value, and a counter may be called time', () => {
    const reading = read({
      benchmarks: [
        { name: 'a', real_time: 0, skipped: true, skip_message: 'no GPU' },
        { name: 'b', real_time: 2, time_unit: 'ms', time: 3 },
      ],
    });
    expect(reading.skipped).toEqual([{ name: 'a', reason: 'no GPU' }]);
    expect(reading.results.map(({ metric, value }) => [metric, value])).toEqual([
      ['time', 2e6],
      ['time #2', 3],
    ]);
  });
});

test('pytest-benchmark gives seconds', () => {
  expect(times(readResults(sample('pytest-benchmark.json')))).toEqual({
    'test_text.py::test_join[8]': expect.closeTo(291.4),
    'test_text.py::test_join[512]': expect.closeTo(4455.7),
  });
});

test("hyperfine's command fails if any run did", () => {
  const reading = readResults(sample('hyperfine.json'));
  expect(times(reading)).toEqual({ 'sleep 0.001 (n: 1)': 2806021, 'sleep 0.002 (n: 2)': 3493544 });
  expect(failures(reading)).toEqual(['false (n: 1)', 'false (n: 2)']);
  expect(read({ results: [{ command: 'a', median: 1, exit_codes: [0, null] }] }).failed).toEqual([
    { name: 'a', reason: 'The command was ended by a signal: 1 of 2 runs failed.' },
  ]);
});

describe('vitest', () => {
  test('groups tell benchmarks apart, and one that threw fails', () => {
    const reading = readResults(sample('vitest.json'));
    expect(times(reading)).toEqual({
      'text.bench.js > short > repeat': expect.closeTo(421),
      'text.bench.js > long > repeat': expect.closeTo(3906),
    });
    expect(failures(reading)).toEqual(['text.bench.js > long > throws']);
  });

  test('the old reporter, and the mean where the clock was too coarse for a median', () => {
    expect(times(read({ testResults: { sort: [{ name: 'a', median: 0, mean: 0.00002 }] } }))).toEqual({
      'sort > a': 20,
    });
  });

  test('benchmarks inside tests', () => {
    const benchmarks = [{ tasks: [{ name: 'fast', latency: { p50: 0.5, mean: 0.6 } }] }];
    const file = (name: string, rest: object) => ({
      name,
      assertionResults: [{ ancestorTitles: [], title: 't', ...rest }],
    });
    const reading = read({
      testResults: [
        file('/checkout/a/x.bench.ts', { benchmarks }),
        file('/checkout/b/x.bench.ts', { benchmarks, status: 'failed', failureMessages: ['Error: no\n  at x'] }),
      ],
    });
    expect(times(reading)).toEqual({ 'a/x.bench.ts > t > fast': 500_000 });
    expect(reading.failed).toEqual([{ name: 'b/x.bench.ts > t', reason: 'Error: no' }]);
  });
});

test('custom JSON may give one name several units', () => {
  expect(metrics(readResults(sample('custom.json'), { format: 'custom-smaller' }), 'Start')).toEqual([
    ['time', 1.1e6, 'ns', 'smaller'],
    ['size', 48, 'MB', 'smaller'],
  ]);
});

const rowsOf = (text: string) =>
  readResults(text).results.map(({ name, metric, value, unit, direction }) => [name, metric, value, unit, direction]);

test('pyperf: the median of all runs, and memory', () => {
  expect(rowsOf(sample('pyperf.json'))).toEqual([
    ['sort', 'time', expect.closeTo(846.6), 'ns', 'smaller'],
    ['join', 'time', expect.closeTo(615.67), 'ns', 'smaller'],
  ]);
  const one = {
    benchmarks: [{ runs: [{ warmups: [[1, 9]] }, { values: [7] }] }],
    metadata: { name: 'a', unit: 'byte' },
  };
  expect(rowsOf(JSON.stringify(one))).toEqual([['a', 'memory', 7, 'B', 'smaller']]);
});

test('asv: parameters and kinds, and a skip is no failure', () => {
  expect(rowsOf(sample('asv.txt'))).toEqual([
    ["text.Text.time_repeat(8, 'a')", 'time', expect.closeTo(419.25), 'ns', 'smaller'],
    ["text.Text.time_repeat(8, 'b')", 'time', expect.closeTo(379.7), 'ns', 'smaller'],
    ["text.Text.time_repeat(64, 'a')", 'time', expect.closeTo(374.65), 'ns', 'smaller'],
    ['text.peakmem_list', 'memory', 17502208, 'B', 'smaller'],
    ['text.track_depth', 'value', 3, '', null],
  ]);
  expect(readResults(sample('asv.txt'))).toMatchObject({
    failed: [{ name: 'text.time_fails' }],
    skipped: [{ name: "text.Text.time_repeat(64, 'b')" }],
  });
  expect(readResults(sample('asv.txt').replace('NaN', 'null')).failed).toHaveLength(2);
});

test("benchmark-ips's JSON", () => {
  expect(rowsOf(sample('benchmark-ips.json'))[0]).toEqual([
    'addition',
    'time',
    expect.closeTo(172.956),
    'ns',
    'smaller',
  ]);
});

test("Bencher: built-in measures have their units, and version 1's variants their names", () => {
  expect(rowsOf(sample('bencher.json'))).toEqual([
    ['encode', 'time', 88.5, 'ns', 'smaller'],
    ['encode', 'throughput', 1200, '/s', 'bigger'],
    ['app', 'size', 4096, 'B', 'smaller'],
    ['app', 'build-time', 12.5e9, 'ns', 'smaller'],
    ['app', 'depth', 3, '', null],
  ]);
  const variants = { a: [{ parameters: { size: 8 }, measures: { latency: { p99: 9, value: 2 } } }] };
  expect(rowsOf(JSON.stringify(variants))).toEqual([
    ['a(size: 8)', 'time', 2, 'ns', 'smaller'],
    ['a(size: 8)', 'time p99', 9, 'ns', 'smaller'],
  ]);
});

test('asv before 0.5 has no columns', () => {
  const results = { 'a.time_b': 2e-6, 'a.time_c': null, 'a.time_d': { params: [['1', '2']], result: [1e-6, null] } };
  const reading = read({ commit_hash: 'abc', python: '2.7', results });
  expect(times(reading)).toEqual({ 'a.time_b': 2000, 'a.time_d(1)': 1000 });
  expect(failures(reading)).toEqual(['a.time_c', 'a.time_d(2)']);
});

test('pyperf before 1.0 has samples', () => {
  const benchmarks = [{ common_metadata: { name: 'a' }, runs: [{ samples: [1, 2, 9] }] }];
  expect(times(read({ version: 4, benchmarks }))).toEqual({ a: 2e9 });
});

test("k6's machine-readable summary", () => {
  const reading = read({
    metadata: { k6Version: '1.5.0' },
    config: { duration: 10 },
    results: {
      metrics: [
        { name: 'http_reqs', values: { count: 40 } },
        { name: 'login', contains: 'time', values: { avg: 3, med: 2, p95: 5 } },
        { name: 'http_req_failed', values: { matches: 1, total: 40, rate: 0.025 } },
      ],
    },
  });
  expect(reading.results.map(({ name, metric, value }) => `${name} ${metric} ${value}`)).toEqual([
    'http_req_failed rate 2.5',
    'http_reqs rate 4',
    'login time 2000000',
    'login p95 5000000',
  ]);
});

test("k6's points are summed up", () => {
  const lines = Object.entries({ http_req_duration: 'trend', http_reqs: 'counter' }).flatMap(([metric, type]) => [
    { type: 'Metric', metric, data: { type, contains: 'default' } },
    ...[30, 10, 20].map((value, second) => ({
      type: 'Point',
      metric,
      data: { time: `2020-01-01T00:00:0${second}Z`, value },
    })),
  ]);
  const { results } = readResults(lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(results.map(({ metric, value }) => `${metric} ${value}`)).toEqual([
    'time 20000000',
    'p90 28000000',
    'p95 29000000',
    'rate 30',
  ]);
});

describe("Gungraun's JSON", () => {
  const summary = (rest: object) => ({
    benchmark_exe: '/a',
    module_path: 'counts::text::encode',
    id: 'short',
    ...rest,
  });
  const profiles = (Ir: object) => [{ tool: 'Callgrind', summaries: { total: { summary: { Callgrind: { Ir } } } } }];

  test.each([
    [2, { callgrind_summary: { summaries: [{ events: { Ir: { new: 7, old: 9 } } }] } }],
    [3, { callgrind_summary: { callgrind_run: { total: { summary: { Ir: { metrics: { Both: [7, 9] } } } } } } }],
    [6, { profiles: profiles({ metrics: { Left: { Int: 7 } } }) }],
  ])('version %i gives the new count, also within a cargo log', (_, rest) => {
    const reading = readResults(`running 0 tests\n${JSON.stringify(summary(rest))}\n`);
    expect(metrics(reading, 'counts::text::encode short')).toEqual([['instructions', 7, '', 'smaller']]);
  });

  test("a baseline's count alone is no result", () => {
    const reading = read([summary({ profiles: profiles({ metrics: { Right: { Int: 9 } } }) })]);
    expect(failures(reading)).toEqual(['counts::text::encode short']);
  });
});
