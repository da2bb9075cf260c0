import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Reading, readResults } from '../index.js';

const sample = (file: string) => readFileSync(new URL(`../../samples/${file}`, import.meta.url), 'utf8');
const read = (...lines: string[]) => readResults(`${lines.join('\n')}\n`);
const times = ({ results }: Reading) =>
  Object.fromEntries(results.filter(({ metric }) => metric === 'time').map(({ name, value }) => [name, value]));
const failures = ({ failed }: Reading) => Object.fromEntries(failed.map(({ name, reason }) => [name, reason]));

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

describe('criterion', () => {
  const text = sample('criterion.txt');

  test('targets, wrapped names, throughput, changes and a panic', () => {
    const reading = readResults(text);
    expect(times(reading)).toEqual({
      'text::encode': 0.4125,
      'text::a group with a long name/repeat': 1100,
      'words::encode': 2_481_000,
    });
    expect(reading.results.filter(({ metric }) => metric !== 'time')).toMatchObject([
      { metric: 'throughput', unit: 'B/s', value: expect.closeTo(443.89 * 2 ** 20), direction: 'bigger' },
    ]);
    expect(failures(reading)).toEqual({ 'words::panics': 'It panicked at benches/words.rs:4:43: no input file' });
    expect(reading.warnings).toEqual([]);
  });

  test("a terminal's redrawn progress, or none, gives the same results", () => {
    const { results } = readResults(text);
    expect(readResults(text.replace(/^(Benchmarking .*)\n/gm, '$1\r\x1b[2K')).results).toEqual(results);
    const quiet = readResults(text.replace(/^Benchmarking .*\n/gm, ''));
    expect(quiet.results).toEqual(results);
    expect(failures(quiet)).toEqual({ words: expect.stringContaining('no input file') });
  });

  test('output between a long name and its time is not the name', () => {
    expect(times(read('Benchmarking a: Analyzing', 'a', 'loaded', '  time: [1 ns 2 ns 3 ns]'))).toEqual({ a: 2 });
  });

  test("libtest's results in the same log are read too", () => {
    expect(times(read('test a ... bench: 1,500 ns/iter (+/- 2)', 'b  time: [1 us 2 us 3 us]'))).toEqual({
      a: 1500,
      b: 2000,
    });
  });
});

describe('a cargo log', () => {
  const running = (name, hash = '0') => `Running benches/${name}.rs (target/release/deps/${name}-${hash.repeat(16)})`;
  const finished = 'Finished `bench` profile [optimized] target(s) in 0.08s';
  const row = (name, ns) => `${name}  time: [1 ns ${ns} ns 9 ns]`;
  const bencher = (name, ns) => `test ${name} ... bench: ${ns} ns/iter (+/- 0)`;

  test('two runs are repeats, also across a rebuild, but two crates are not', () => {
    expect(times(read(row('a', 2), row('b', 5), row('a', 4)))).toEqual({ a: 3, b: 5 });
    expect(times(read(bencher('a', 2), bencher('b', 5), bencher('a', 4), bencher('b', 5)))).toEqual({ a: 3, b: 5 });
    const [first, second] = [
      [running('x', '1'), row('a', 2)],
      [running('x', '2'), row('a', 4)],
    ];
    expect(times(read(finished, ...first, finished, ...second))).toEqual({ 'x::a': 3 });
    expect(times(read(finished, ...first, ...second))).toEqual({ 'x::a': 2, 'x::a #2': 4 });
  });

  test.each([
    [bencher('a b', '1,200')],
    ['test a b ... ', 'Warning: Unable to complete 100 samples in 5.0s.', 'bench:        1200 ns/iter (+/- 3)'],
    ['test a b ... Criterion.rs ERROR: error: Failed to access file "x"', 'bench:       1,200 ns/iter (+/- 3)'],
    ['test a b ... bench: Warning: Unable to complete 100 samples in 5.0s.', '   1200 ns/iter (+/- 3)'],
  ])("criterion's bencher format: %#", (...lines) => {
    for (const format of ['criterion', 'libtest', undefined]) {
      const reading = readResults(`${lines.join('\n')}\n`, { format });
      expect([times(reading), reading.failed]).toEqual([{ 'a b': 1200 }, []]);
    }
  });

  test("criterion's own numbers for namesakes are known for what they are", () => {
    for (const line of [row, bencher]) {
      const { results } = read(running('x'), line('a', 2), line('a #2', 3), line('issue #7', 4));
      expect(results.map(({ sharedName }) => sharedName)).toEqual([undefined, 'x::a', undefined]);
    }
  });

  test('whole nanoseconds may be half of one off', () => {
    expect(read(bencher('a', 21), bencher('b', '21.40')).results.map(({ grain }) => grain)).toEqual([0.5, undefined]);
  });

  test("divan's tree is read", () => {
    const reading = read(
      running('tree'),
      'Timer precision: 20 ns',
      'tree           fastest  │ slowest │ median  │ mean    │ samples │ iters',
      '├─ add         1.1 ns   │ 9 ns    │ 1.5 ns  │ 2 ns    │ 100     │ 800',
      '├─ off         (ignored) │        │         │         │         │',
      '├─ copy                 │         │         │         │         │',
      '│  ╰─ 8        1 µs     │ 3 µs    │ 2 µs    │ 2 µs    │ 100     │ 100',
      '│              8 MB/s   │ 2 MB/s  │ 4 MB/s  │ 4 MB/s  │         │',
      '╰─ sort                 │         │         │         │         │',
      '   ├─ a b      1 ms     │ 4 ms    │ 3 ms    │ 3 ms    │ 100     │ 100',
      '   ╰─ 64',
      "thread 'main' panicked at benches/tree.rs:4:43:",
      'no input',
    );
    expect(times(reading)).toEqual({ 'tree::add': 1.5, 'tree::copy/8': 2000, 'tree::sort/a b': 3e6 });
    expect(reading.skipped).toMatchObject([{ name: 'tree::off' }]);
    expect(failures(reading)).toEqual({ 'tree::sort/64': expect.stringContaining('no input') });
  });

  test("another harness's results are named, and a target that ran nothing is not", () => {
    const reading = read(finished, running('a'), row('a', 2), running('b'), 'fib', '  Cycles:  1733', running('c'));
    expect(reading.warnings).toEqual([expect.stringMatching(/^b has results .* Cycles: {2}1733$/)]);
  });

  test("a target that stops gives its own error, before cargo's", () => {
    const reading = read(
      running('a'),
      row('a', 2),
      running('b'),
      "error: Unrecognized option: 'quick'",
      'error: bench failed',
      'Caused by:',
      "process didn't exit successfully: `b` (exit status: 101)",
    );
    expect(failures(reading)).toEqual({ b: expect.stringMatching(/Unrecognized option.*exit status: 101/) });
  });
});

describe('libtest', () => {
  test('results, throughput and a panic', () => {
    const reading = readResults(sample('libtest.txt'));
    expect(times(reading)).toEqual({ 'demo::text::repeat': 738.51, 'demo::text::short': 0.52 });
    expect(reading.results[1]).toMatchObject({ metric: 'throughput', value: 88802, direction: 'bigger' });
    expect(failures(reading)).toEqual({ 'demo::text::panics': 'It panicked at src/lib.rs:5:47: no input file' });
  });

  test('a result may follow output, and have any unit', () => {
    const { results } = read(
      'test a b ... loading',
      'bench: 5 cycles/iter (+/- 1)',
      'test c ... bench: 6 MS/s (+/- 1)',
    );
    expect(results).toMatchObject([
      { name: 'a b', unit: 'cycles/iter', value: 5, direction: 'smaller' },
      { name: 'c', unit: 'MS/s', value: 6, direction: 'bigger' },
    ]);
  });

  test("one name twice is a repeat only where cargo's lines show the same program", () => {
    const row = (value: number) => `test a ... bench: ${value} ns/iter (+/- 0)`;
    const running = 'Running target/release/deps/demo-0123456789abcdef';
    expect(times(read(running, row(2), running, row(4)))).toEqual({ 'demo::a': 3 });
    expect(times(read(row(2), row(4)))).toEqual({ a: 2, 'a #2': 4 });
  });
});

const metricsOf = ({ results }: Reading, name: string) =>
  Object.fromEntries(results.filter((row) => row.name === name).map(({ metric, value }) => [metric, value]));

describe('divan', () => {
  const reading = readResults(sample('divan.txt'));

  test('arguments, threads, modules, output before the times, and a panic', () => {
    expect(reading.format).toBe('divan');
    expect(times(reading)).toEqual({
      'text::add': 16.25,
      'text::chatty': 53.83,
      'text::copy/8': 46.04,
      'text::copy/512': 47.76,
      'text::shared/t=1': 15.27,
      'text::shared/t=2': 15,
      'text::words/grow/a b': 115.4,
    });
    expect(failures(reading)).toEqual({ 'text::words/panics': expect.stringContaining('no input file') });
    expect(reading.skipped).toMatchObject([{ name: 'text::off' }]);
  });

  test('counters and allocations', () => {
    expect(metricsOf(reading, 'text::copy/512')).toEqual({
      time: 47.76,
      throughput: 10.71e9,
      items: 10.71e9,
      'max allocated': 512,
      allocations: 1,
      allocated: 512,
    });
    expect(metricsOf(reading, 'text::words/grow/a b')).toMatchObject({ allocated: 3, reallocations: 1, grown: 19 });
  });

  test('suites that name it libtest still read it', () => {
    expect(readResults(sample('divan.txt'), { format: 'libtest' }).results).toEqual(reading.results);
  });
});

describe('iai and Gungraun', () => {
  test("iai's counts, one of which has wrapped around", () => {
    const reading = readResults(sample('iai.txt'));
    expect(reading.format).toBe('iai');
    expect(metricsOf(reading, 'counts::short')).toEqual({
      instructions: 2438,
      'l1 accesses': 3711,
      'l2 accesses': 0,
      'ram accesses': 8,
      'estimated cycles': 3986,
    });
    expect(metricsOf(reading, 'counts::long').instructions).toBe(295577);
    expect(readResults(sample('iai.txt').replaceAll(' (No change)', ''))).toEqual(reading);
  });

  test("Gungraun's own counts and totals, and not those of a thread or a comparison", () => {
    const reading = readResults(sample('gungraun.txt'));
    const instructions = reading.results.filter(({ metric }) => metric.startsWith('instructions'));
    expect([reading.format, ...instructions.map(({ name, value }) => `${name} ${value}`)]).toEqual([
      'gungraun',
      'counts::text::encode short 1200',
      'counts::text::decode short 900',
      'counts::files::copy 5000',
    ]);
    expect(metricsOf(reading, 'counts::files::copy')).toMatchObject({ 'dhat total bytes': 64 });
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

test.each(['divan', 'gungraun', 'iai'])("a library's empty run of tests doesn't make %s's log libtest's", (format) => {
  expect(readResults(`running 0 tests\n${sample(`${format}.txt`)}`).format).toBe(format);
});

test("a path in iai's log is no heading", () => {
  const reading = read('std::vec::Vec', 'encode', '  Instructions:     12', 'decode', '  Instructions:     34');
  expect(reading.results.map(({ name, value }) => `${name} ${value}`)).toEqual(['encode 12', 'decode 34']);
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
