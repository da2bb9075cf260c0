import { describe, expect, test } from 'vitest';
import { failures, metricsOf, read, sample, times } from '../../test/logs.js';
import { readResults } from '../index.js';

describe('Go', () => {
  test('packages, sub-benchmarks, interleaved output, failures and panics', () => {
    const reading = readResults(sample('go.txt').replaceAll('example.com/demo/', ''));
    expect(times(reading)).toEqual({
      'hash.BenchmarkEncode': 90.04,
      'text.BenchmarkEncode': 125.1,
      'text.BenchmarkRepeat/size-8-2': 86.23,
      'text.BenchmarkRepeat/size-512-2': 885.2,
      'text.BenchmarkChatty': 747.7,
    });
    expect(failures(reading)).toEqual({
      'crash.BenchmarkFirst': 'panic: at once',
      'hash.BenchmarkPanics': 'panic: index out of range',
      'text.BenchmarkFatal': 'a_test.go:8: no input file',
      'text.BenchmarkLate': 'a_test.go:9: ran out of input',
    });
  });

  test('-v and -json give the same benchmarks', () => {
    const names = (file: string) => Object.keys(times(readResults(sample(file))));
    expect(names('go-verbose.txt')).toEqual(names('go.txt'));
    expect(names('go-events.jsonl')).toEqual(names('go.txt').slice(1));
    const { failed, skipped } = readResults(sample('go-verbose.txt'));
    expect(failed).toHaveLength(4);
    expect(skipped).toEqual([
      { name: 'example.com/demo/text.BenchmarkSkipped', reason: 'a_test.go:7: needs a database' },
    ]);
  });

  test('repeats give their median, unless one fails', () => {
    const repeats = ['BenchmarkA-8 1 9 ns/op', 'BenchmarkA-8 1 1 ns/op', 'BenchmarkA-8 1 2 ns/op'];
    expect(times(read(...repeats))).toEqual({ BenchmarkA: 2 });
    expect(read(...repeats, '--- FAIL: BenchmarkA-8')).toMatchObject({ results: [], failed: [{ name: 'BenchmarkA' }] });
  });

  test('the count of processors stays where it tells runs apart', () => {
    expect(times(read('BenchmarkA 1 8 ns/op', 'BenchmarkA-4 1 2 ns/op'))).toEqual({ BenchmarkA: 8, 'BenchmarkA-4': 2 });
  });

  test("a sub-benchmark's name is the same in any company", () => {
    const nameOf = (...names) => read(...names.map((name) => `Benchmark${name} 1 2 ns/op`)).results[0].name;
    for (const own of ['Put/size-8', 'Put/small-8', 'Put/m-64-8']) {
      for (const others of [[], ['Put/size-64'], ['Get-8'], ['Get']])
        expect(nameOf(own, ...others)).toBe(`Benchmark${own}`);
    }
    expect([nameOf('Get-8'), nameOf('Get-8', 'Put'), nameOf('Get-8', 'Put-4')]).toEqual(Array(3).fill('BenchmarkGet'));
  });

  test("a failed build gives the compiler's error", () => {
    const reading = read('# x [x.test]', './a_test.go:5:2: undefined: y', 'FAIL\tx [build failed]');
    expect(failures(reading)).toEqual({ x: './a_test.go:5:2: undefined: y' });
  });

  test('a total, and a rate of waste, have no better way', () => {
    const { results } = read('BenchmarkA 1 2 ns/op 3 ms 4 GCs/s 5 hits/op');
    expect(results.map(({ direction }) => direction)).toEqual(['smaller', null, null, null]);
  });

  test('a unit has a direction of its own, or the one that the log declares', () => {
    const { results } = read('Unit hits/op better=higher', 'BenchmarkA 1 2 ns/op 3 MB/s 4 hits/op 5 misses/op 6 depth');
    expect(results.map(({ direction }) => direction)).toEqual(['smaller', 'bigger', 'bigger', 'smaller', null]);
  });

  test('output with no line break, and broken JSON, hide no result', () => {
    expect(times(read('{"level": "in', 'BenchmarkA-2 \tready     100\t 7 ns/op'))).toEqual({ BenchmarkA: 7 });
    expect(times(read('goos: linux', 'all readyBenchmarkA-2 \t100\t 7 ns/op'))).toEqual({ BenchmarkA: 7 });
  });

  test("old versions' packages lose the checkout's path", () => {
    expect(times(read('BenchmarkA 1 2 ns/op', 'ok  \t_/checkout/text\t1.2s'))).toEqual({ 'text.BenchmarkA': 2 });
  });

  test('nothing that looks like a result is dropped in silence', () => {
    const reading = read(
      'BenchmarkA\t1\tfast ns/op',
      'BenchmarkB\t1\t2 ns/op',
      'took 3 ns/op',
      'FAIL\tx [build failed]',
    );
    expect(failures(reading)).toEqual({ 'x.BenchmarkA': expect.stringContaining("Line 1 can't be read") });
    expect(reading.warnings).toEqual([expect.stringContaining('Line 3 looks like a result')]);
  });

  test('a package that did not build fails', () => {
    expect(failures(read('FAIL\tx [build failed]'))).toEqual({ x: 'FAIL x [build failed]' });
  });
});

describe('Catch2', () => {
  const long =
    'a name with <&> that is so long that the console has to wrap it over three lines, or even more than that 20';

  test.each([
    ['catch2.txt', 425.696],
    ['catch2-no-analysis.txt', 461.343],
    ['catch2.xml', 499.305],
    ['catch2-v2.txt', 459.915],
    ['catch2-v2.xml', 568.844],
  ])('%s: sections, a wrapped name, output, an exception and a failed check', (file, first) => {
    const reading = readResults(sample(file));
    expect(times(reading)).toEqual({
      'Fibonacci/fib 10': first,
      [`Fibonacci/${long}`]: expect.toSatisfy((ns) => ns > 10e3 && ns < 10e6),
      'Fibonacci/small/fib': expect.any(Number),
      'Last/chatty': expect.toSatisfy((ns) => ns < 100),
    });
    expect(failures(reading)).toEqual({ 'Errors/throws': 'no input file', Checks: expect.stringMatching(/failed/i) });
  });
});

describe('benchmark-ips', () => {
  test('scaled figures and a long label, but not the warm-up or the comparison', () => {
    expect(times(readResults(sample('benchmark-ips.txt')))).toEqual({
      addition: 1e9 / 5.782e6,
      'a label that is longer than twenty': 1e9 / 1.014e6,
      'sleep 2': 1e9 / 430.258,
    });
  });

  test("later versions' time of a call, and a run that stops", () => {
    const reading = read('a 1.0k i/100ms', 'b 1.0k i/100ms', 'a 2.000B (± 2.8%) i/s (0.50 ns/i) - 10.1B in 5.03s');
    expect([times(reading), Object.keys(failures(reading))]).toEqual([{ a: 0.5 }, ['b']]);
  });
});

test("pyperf's console", () => {
  expect(
    times(read('.....', 'a: b: Mean +- std dev: 1.25 us +- 0.02 us', 'Mean +- std dev: 2.00 sec +- 0.01 sec')),
  ).toEqual({
    'a: b': 1250,
    timeit: 2e9,
  });
});

test('wrk: latencies and the rate, and a run of errors has failed', () => {
  const reading = readResults(sample('wrk.txt'));
  const [{ name }] = reading.results;
  expect(name).toMatch(/^http:\/\/127\.0\.0\.1:\D+\/items$/);
  expect(metricsOf(reading, name)).toEqual({ time: 2.44e6, requests: 2391.08, p50: 348e3, p90: 7.16e6, p99: 19.3e6 });
  expect(reading.failed).toMatchObject([{ reason: 'It had 3165 errors in 3165 requests.' }]);
});

test.each([
  ['k6.txt', 1.7e6],
  ['k6-export.json', 1_703_659],
  ['k6-summary.json', 516_697.5],
])('%s: times, rates and shares, each with its better way', (file, median) => {
  const reading = readResults(sample(file));
  expect(metricsOf(reading, 'http_req_duration{name:list}')).toEqual({
    time: median,
    p90: expect.any(Number),
    p95: expect.any(Number),
  });
  const rates = reading.results.filter(({ metric }) => metric === 'rate');
  expect(Object.fromEntries(rates.map(({ name, direction }) => [name, direction]))).toEqual({
    checks: 'bigger',
    http_req_failed: 'smaller',
    http_reqs: 'bigger',
    items: null,
    iterations: 'bigger',
  });
  expect([metricsOf(reading, 'checks'), metricsOf(reading, 'http_req_failed')]).toEqual([{ rate: 100 }, { rate: 0 }]);
});

test("asv's console: figures, failures, and tables with and without columns", () => {
  const reading = read(
    '[  0.00%] ·· Benchmarking virtualenv-py3.12',
    '[ 10.00%] ··· Running (a.time_b--)..',
    '[ 20.00%] ··· a.time_b     11.1±0.01μs',
    '[ 30.00%] ··· a.time_c     failed',
    '[ 40.00%] ··· a.mem_d      2.42k',
    '[ 50.00%] ··· a.time_e     ok',
    '[ 50.00%] ··· ======== =======',
    '                size',
    '              -------- -------',
    '               (1, 2)   1±0ms',
    '                 9       n/a',
    '              ======== =======',
    '[100.00%] ··· a.time_f     1/2 failed',
    '[100.00%] ··· ====== ======== ========',
    '              --        kind / flag',
    '              ------ -----------------',
    '               size   x / 1    y / 1',
    '              ====== ======== ========',
    '                8     2±1ns    failed',
    '              ====== ======== ========',
  );
  expect(times(reading)).toEqual({ 'a.time_b': 11_100, 'a.time_e((1, 2))': 1e6, 'a.time_f(8, x, 1)': 2 });
  expect(metricsOf(reading, 'a.mem_d')).toEqual({ size: 2420 });
  expect(Object.keys(failures(reading))).toEqual(['a.time_c', 'a.time_f(8, y, 1)']);
  expect(reading.skipped).toMatchObject([{ name: 'a.time_e(9)' }]);
});

test("pyperformance's report, and pyperf's old medians but not its comparisons", () => {
  const figure = (value: number) => `Mean +- std dev: ${value} ms +- 1 ms`;
  const old = ['c: Median +- std dev: 4 ns +- 1 ns', 'Median +- std dev: 9 ns +- 1 ns -> 7 ns +- 1 ns: 1.29x faster'];
  const reading = read(`a: ${figure(2)}`, '### a ###', figure(2), '### b ###', figure(3), ...old);
  expect(times(reading)).toEqual({ a: 2e6, b: 3e6, c: 4 });
});

test.each(['{"a":{"b":{"value":1}}}', 'Instructions: 12'])('a benchmark that prints %s keeps its format', (line) => {
  expect(times(read('goos: linux', line, 'BenchmarkA 100 5 ns/op'))).toEqual({ BenchmarkA: 5 });
});

test.each([
  [`${'a'.repeat(34)}-`, 'bc', `${'a'.repeat(34)}bc`],
  ['a long name that ends with std::', 'sort', 'a long name that ends with std::sort'],
])('Catch2 may wrap a name within a word: %s', (start, rest, name) => {
  const heading = `${'benchmark name'.padEnd(37)}samples       iterations    est run time`;
  const reading = read(heading, start, `${rest.padEnd(47)}100   1   2 ms`, `${' '.repeat(40)}5 ns   4 ns   6 ns`);
  expect(times(reading)).toEqual({ [name]: 5 });
});
