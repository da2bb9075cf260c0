import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FormatError, LIMITS, readResults } from './index.js';

const sample = (file: string) => readFileSync(new URL(`../samples/${file}`, import.meta.url), 'utf8');
const read = (file: string, text = sample(file)) =>
  readResults(text, { format: file === 'custom.json' ? 'custom-smaller' : undefined });
const times = (text: string) => readResults(text).results.map(({ value }) => value);
const custom = (unit: string, value: unknown, format = 'custom-smaller') =>
  readResults(JSON.stringify([{ name: 'a', unit, value }]), { format });
const go = (...values: string[]) => values.map((value, n) => `BenchmarkN${n}\t100\t${value} ns/op\n`).join('');

const JSON_SAMPLES = [
  'asv.txt',
  'bencher.json',
  'benchmark-ips.json',
  'benchmarkdotnet.json',
  'custom.json',
  'google-benchmark.txt',
  'hyperfine.json',
  'jmh.json',
  'k6-export.json',
  'pyperf.json',
  'pytest-benchmark.json',
  'vitest.json',
];
const LOG_SAMPLES = ['criterion.txt', 'go.txt', 'go-verbose.txt', 'libtest.txt'];
const TABLE_SAMPLES = [
  'benchmark-ips.txt',
  'catch2.txt',
  'catch2-no-analysis.txt',
  'catch2.xml',
  'divan.txt',
  'gungraun.txt',
  'iai.txt',
  'k6.txt',
  'wrk.txt',
];

describe.each([...JSON_SAMPLES, ...LOG_SAMPLES, ...TABLE_SAMPLES, 'go-events.jsonl'])('%s', (file) => {
  test.each<[string, (text: string) => string]>([
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['colours', (text) => text.replace(/\d+\.\d+|time|Bench/g, '\x1b[1;32m$&\x1b[0m')],
    ['no last line break', (text) => text.trimEnd()],
    ["a CI log's timestamps", (text) => text.replace(/^/gm, '2024-05-01T10:00:00.1234567Z ')],
  ])('reads the same with %s', (_, change) => {
    expect(read(file).results).not.toEqual([]);
    expect(read(file, change(sample(file)))).toEqual(read(file));
  });
});

describe.each(JSON_SAMPLES)('%s', (file) => {
  test("is found among a build tool's lines", () => {
    const text = `> demo@1.0.0 bench\n[INFO] Building {demo}\n[1/2] "quoted\n${sample(file)}\n[INFO] Done\n`;
    expect(read(file, text)).toEqual(read(file));
  });

  test('is refused as cut off, wherever it is cut', () => {
    const text = sample(file).trimEnd();
    for (let end = 1; end < text.length; end += 7) expect(() => read(file, text.slice(0, end))).toThrow(/cut off/);
  });
});

test.each(LOG_SAMPLES)('%s never gives a wrong value, wherever it is cut', (file) => {
  const text = sample(file);
  const whole = read(file).results.map(({ metric, value }) => `${metric} ${value}`);
  for (let end = text.search(/running 4 tests|goos: linux|Warming up for/) + 20; end < text.length; end++) {
    for (const { metric, value } of readResults(text.slice(0, end)).results) {
      expect(whole).toContain(`${metric} ${value}`);
    }
  }
});

test.each(TABLE_SAMPLES)('%s gives no wrong value where it is cut', (file) => {
  const text = sample(file);
  const rowsOf = ({ results }) => results.map(({ name, metric, value }) => `${name} ${metric} ${value}`);
  const whole = rowsOf(read(file));
  for (let end = Math.round(text.length / 2); end < text.length; end += 5)
    expect(whole).toEqual(expect.arrayContaining(rowsOf(readResults(text.slice(0, end)))));
});

test.each([
  ['go.txt', 'BenchmarkRepeat/size-512-2', 'size-512', 'size-8'],
  ['libtest.txt', 'test text::short', 'text::short', 'text::repeat'],
  ['criterion.txt', 'encode                  time:   [2.47', 'words::encode', 'name/repeat'],
])('%s cut in a row gives the rows before it, and that benchmark as failed', (file, start, unfinished, complete) => {
  const text = sample(file);
  const from = text.indexOf(start) + start.length;
  for (let end = from; end < from + 30 && text[end] !== '\n'; end++) {
    const { results, failed } = readResults(text.slice(0, end));
    expect(failed.at(-1)).toMatchObject({
      name: expect.stringContaining(unfinished),
      reason: 'The log ends before its result.',
    });
    expect(results.at(-1)?.name).toContain(complete);
  }
});

describe('units', () => {
  test.each(['us', '\u00b5s', '\u03bcs', 'us/op', 'µs/iter', 'Microseconds', 'usec'])('1.1 %s is 1100 ns', (unit) => {
    expect(custom(unit, 1.1).results).toEqual([
      { name: 'a', metric: 'time', unit: 'ns', value: 1100, direction: 'smaller' },
    ]);
  });

  test('more operations a second is less time, so the direction turns with the value', () => {
    expect(custom('ops/s', 4000, 'custom-bigger').results).toMatchObject([{ value: 250_000, direction: 'smaller' }]);
  });

  test.each([
    ['ops/sec', 'custom-smaller', 'time', 'smaller'],
    ['Mops/s', 'custom-smaller', 'time', 'smaller'],
    ['ms', 'custom-bigger', 'time', 'smaller'],
    ['ms/frame', 'custom-bigger', 'ns/frame', 'smaller'],
    ['req/min', 'custom-smaller', 'req/s', 'bigger'],
    ['GiB/s', 'custom-smaller', 'throughput', 'bigger'],
    ['Mbps', 'custom-smaller', 'bit/s', 'bigger'],
    ['fps', 'custom-smaller', 'fps', 'bigger'],
    ['kHz', 'custom-smaller', 'Hz', 'bigger'],
    ['kB/op', 'custom-bigger', 'B/op', 'smaller'],
    ['errors/s', 'custom-smaller', 'errors/s', 'smaller'],
    ['items/op', 'custom-bigger', 'items/op', 'bigger'],
    ['Megabytes', 'custom-bigger', 'size', 'bigger'],
    ['KiB', 'custom-smaller', 'size', 'smaller'],
  ])('%s in a %s file is the metric %s, and %s is better', (unit, format, metric, direction) => {
    expect(custom(unit, 7, format).results).toMatchObject([{ metric, direction }]);
  });

  test('a value may be text with a suffix, and an unknown one is quoted', () => {
    expect(custom('req/s', '1.20k').results).toMatchObject([{ value: 1200, unit: 'req/s' }]);
    expect(custom('s', '1:05.000').results).toMatchObject([{ value: 65e9, unit: 'ns' }]);
    expect(custom('', '1.5 MB').results).toMatchObject([{ metric: 'size', value: 1.5, unit: 'MB' }]);
    expect(custom('ms', '1.10q')).toMatchObject({
      results: [],
      failed: [{ reason: expect.stringContaining('1.10q') }],
    });
  });

  test('repeats in units that convert make one row', () => {
    const log = ['900 kB/op', '1.1 MB/op', '1 MB/op'].map((size) => `BenchmarkA 1 5 ns/op ${size}\n`).join('');
    expect(readResults(log).results.slice(1)).toMatchObject([{ metric: 'B/op', value: 1000, unit: 'kB/op' }]);
  });

  test.each(['req/s', 'MS/s', 'MB'])('%s stays as it is', (unit) => {
    expect(custom(unit, 7, 'custom-bigger').results).toMatchObject([{ unit, value: 7, direction: 'bigger' }]);
  });
});

describe('numbers', () => {
  test.each([
    [
      ['1,234.5', '1,234'],
      [1234.5, 1234],
    ],
    [
      ['1,234,567', '4.360'],
      [1234567, 4.36],
    ],
    [
      ['12,5', '4,360'],
      [12.5, 4.36],
    ],
    [
      ['1.234,5', '4.360'],
      [1234.5, 4360],
    ],
    [
      ['0,375', '1\u202f234,5'],
      [0.375, 1234.5],
    ],
    [
      ['1e+03', '0'],
      [1000, 0],
    ],
  ])('%j are %j', (texts, values) => {
    expect(times(go(...texts))).toEqual(values);
  });

  test.each([
    [['7', '1,234'], 'Line 2: 1,234 could be 1234 or 1.234'],
    [['12,5', '4.360'], 'Line 2: 4.360 could be 4.36 or 4360'],
    [['1,5', '2.5', '1,234'], 'Line 3: 1,234'],
  ])('%j is refused', (texts, message) => {
    expect(() => times(go(...texts))).toThrow(message);
  });

  test("libtest's commas group thousands", () => {
    expect(times('test a ... bench: 18,149 ns/iter (+/- 755)\n')).toEqual([18149]);
  });

  test.each(['NaN', '-nan', 'Infinity', '-Infinity', 'inf', 'null', '""', '"NaN"', '-1'])(
    'a time of %s fails',
    (value) => {
      const text = `[{"name": "NaN", "unit": "ns", "value": ${value}}, {"name": "b", "unit": "ns", "value": 2}]`;
      const { results, failed } = readResults(text, { format: 'custom-smaller' });
      expect([results.map(({ name }) => name), failed.map(({ name }) => name)]).toEqual([['b'], ['NaN']]);
    },
  );
});

describe('names', () => {
  const commands = (...names: string[]) => JSON.stringify({ results: names.map((command) => ({ command, mean: 1 })) });
  const names = (text: string, checkout?: string) => readResults(text, { checkout }).results.map(({ name }) => name);

  test('two benchmarks with one name stay apart', () => {
    expect(names(commands('a', 'a', 'a #2'))).toEqual(['a', 'a #3', 'a #2']);
  });

  test.each([
    ['f[<Foo object at 0x7f3a2c1d9e50>]', 'f[<Foo object at 0x104f2b310>]', 'f[<Foo object at 0x…>]'],
    ['f(a: demo.Foo@1b6d3586)', 'f(a: demo.Foo@4554617)', 'f(a: demo.Foo@…)'],
    ['f([I@1b6d3586)', 'f([I@74a14482)', 'f([I@…)'],
    ['A$$Lambda$14/0x0000000800c03000@1b6d3586', 'A$$Lambda$15/0x0000000800c04208@74a14482', 'A$$Lambda$…/0x…@…'],
    ['f/&{0xc000010000}', 'f/&{0x1400012c008}', 'f/&{0x…}'],
    ['cat /tmp/tmp.Xa81bQz0Lp/in', 'cat /tmp/tmp.abcdefghij/in', 'cat /tmp/tmp.…/in'],
    ['cat /tmp/tmpa_3k9x0q/in.txt', 'cat /tmp/tmpzzbqwert/in.txt', 'cat /tmp/tmp…/in.txt'],
    ['cat /tmp/site-Xa81bQ/in', 'cat /tmp/site-qwerty/in', 'cat /tmp/site-…/in'],
    ['f[/tmp/pytest-of-me/pytest-7/a]', 'f[/tmp/pytest-of-me/pytest-12/a]', 'f[/tmp/pytest-of-me/pytest-…/a]'],
    ['f//tmp/BenchmarkF1418009881/001', 'f//tmp/BenchmarkF328404966/001', 'f//tmp/BenchmarkF…/001'],
    ['get 127.0.0.1:43211/a', 'get 127.0.0.1:38007/a', 'get 127.0.0.1:…/a'],
    ['f(9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d)', 'f(1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed)', 'f(…)'],
  ])('%s and %s are one benchmark', (one, other, name) => {
    expect([names(commands(one)), names(commands(other))]).toEqual([[name], [name]]);
  });

  test('what a person wrote stays', () => {
    const written = [
      'mask/0xdeadbeef',
      'mask/0xffffffffff',
      'at/0x100000000',
      'react@18',
      'lib@1b6d358',
      'get localhost:8080',
    ];
    written.push('cat /tmp/small.txt', 'cat /tmp/data-random/a', 'cat /tmp/data-sorted/a', 'cat /tmp/rows1000000');
    expect(names(commands(...written))).toEqual(written);
  });

  test('the checkout is left out, but not a folder beside it', () => {
    expect(names(commands('/b (1)/x /b (1)2/x /a/b (1)/x'), '/b (1)/')).toEqual(['./x /b (1)2/x /a/b (1)/x']);
    expect(names(commands('ls /jobs/1/tmp/tmp.Xa81bQz0Lp'), '/jobs/1/work')).toEqual(['ls /tmp/tmp.…']);
    expect(names(commands('C:\\head\\run.exe'), 'C:/head')).toEqual(['.\\run.exe']);
  });
});

describe('refusals', () => {
  test.each([
    [' \n', undefined, 'The file is empty.'],
    ['Hello', undefined, 'not in a known format'],
    ['{"a": 1}', 'jmh', 'not in the jmh format'],
    [sample('custom.json'), undefined, 'custom-smaller or custom-bigger'],
    [sample('jmh.json'), 'go', 'The format is jmh, not go.'],
    ['[]', 'nanobench', 'There is no format "nanobench"'],
    ['Building\n{"results": [\n{"command": "a",\n"mean": 1,5}]}', undefined, 'not valid on line 4: "mean": 1,5'],
    ['{"results": [{"command": "a", "mean": 1}, {"command": 7}]}', undefined, 'results[1].command: expected string'],
    [`${sample('jmh.json')}\n[{"benchmark"`, undefined, 'cut off'],
  ])('%#: names the cause', (text, format, message) => {
    expect(() => readResults(text, { format })).toThrow(FormatError);
    expect(() => readResults(text, { format })).toThrow(message);
  });

  test.each([
    [
      'criterion',
      "Running unittests (target/release/deps/a-0123456789abcdef)\nerror: Unrecognized option: 'quick'",
      'quick',
    ],
    [
      'criterion',
      'Compiling a\nerror[E0425]: cannot find value `x`\nerror: could not compile `a`',
      'cannot find value',
    ],
    ['libtest', 'running 0 tests\nerror: no bench target named `b`', 'no bench target'],
    ['go', 'flag provided but not defined: -test.quick\nUsage of a.test:\n  -test.v', '-test.quick'],
    ['go', 'go: cannot find main module', 'cannot find main module'],
    ['pytest-benchmark', 'ERROR: usage: pytest\npytest: error: unrecognized arguments: --x\n  rootdir: .', '--x'],
    ['pytest-benchmark', "E   ModuleNotFoundError: No module named 'a'\n=== 1 error in 0.1s ===", 'No module named'],
    ['jmh', 'Exception in thread "main" java.lang.RuntimeException: no list\n\tat a.B.c(B.java:1)', 'no list'],
    ['benchmarkdotnet', 'A.cs(1,2): error CS1002: ; expected\nThe build failed.', 'CS1002'],
    ['google-benchmark', '{"context": {"num_cpus": 2}, "benchmarks": [\nSegmentation fault', 'Segmentation fault'],
    ['hyperfine', 'sh: 1: hyperfine: not found', 'hyperfine: not found'],
    ['vitest', 'Starting\nSomething else went wrong', 'Something else went wrong'],
  ])("a %s log is refused with the tool's own error: %#", (format, text, error) => {
    expect(() => readResults(`${text}\n`, { format })).toThrow(error);
    expect(() => readResults(`${text}\n`)).toThrow(error);
  });

  test('input past a limit', () => {
    expect(() => readResults('x'.repeat(LIMITS.size + 1))).toThrow('The limit is 67,108,864');
    expect(() => readResults('x\n'.repeat(LIMITS.lines + 1))).toThrow('1,000,000 lines');
  });

  test.each(['[]', '{"results": []}', 'running 0 tests\n'])('%j is a run of nothing, and no mistake', (text) => {
    expect(readResults(text)).toMatchObject({ results: [], warnings: ['The file holds no benchmarks.'] });
  });
});

// Anything quadratic would take many minutes on these, and so run into the test's time limit.
test.each([
  ' ',
  '\t',
  '1',
  '1,',
  '1 ',
  '1\t',
  '.',
  '[',
  '\n',
  ' ... ',
  'time: ',
  '/deps/',
  ';a',
  '.go:',
  '=/',
  '.Benchmark',
  'A',
  '/tmp/',
  '0x',
])('a long run of %j stalls nothing', (piece) => {
  const run = piece.repeat(300_000);
  const lines = (...starts: string[]) => starts.map((start) => `${start}${run}!\n`).join('');
  const goLog = go('5') + lines('', 'x', '\x1b[', 'BenchmarkA\t', 'BenchmarkB 1 ', 'ok ', 'Unit a ');
  const rustLog = `test a ... bench: 5 ns/iter\n${lines('', 'x', 'test ', 'test b ... bench: ', 'Running ', 'c time: [')}`;
  const benchmark = { FullName: 'a', DisplayInfo: `A.a: Job(A=${run})`, Statistics: { Median: 5 } };
  for (const text of piece === '\n' ? [go('5') + run] : [goLog, rustLog, JSON.stringify({ Benchmarks: [benchmark] })]) {
    expect(times(text)[0]).toBe(5);
  }
});

test('a terminal code that never ends overflows nothing', () => {
  expect(times(`${go('5')}\x1b[${';a'.repeat(15e6)}`)).toEqual([5]);
});

test('5,000 benchmarks are all read', () => {
  expect(times(go(...Array.from({ length: 5000 }, (_, n) => `${n}`)))).toHaveLength(5000);
});
