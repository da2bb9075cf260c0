import { describe, expect, test } from 'vitest';
import { failures, metricsOf, read, sample, times } from '../../test/logs.js';
import { readResults } from '../index.js';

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

test.each(['divan', 'gungraun', 'iai'])("a library's empty run of tests doesn't make %s's log libtest's", (format) => {
  expect(readResults(`running 0 tests\n${sample(`${format}.txt`)}`).format).toBe(format);
});

test("a path in iai's log is no heading", () => {
  const reading = read('std::vec::Vec', 'encode', '  Instructions:     12', 'decode', '  Instructions:     34');
  expect(reading.results.map(({ name, value }) => `${name} ${value}`)).toEqual(['encode 12', 'decode 34']);
});
