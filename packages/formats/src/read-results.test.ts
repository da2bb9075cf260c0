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
  'benchmarkdotnet.json',
  'custom.json',
  'google-benchmark.txt',
  'hyperfine.json',
  'jmh.json',
  'pytest-benchmark.json',
  'vitest.json',
];
const LOG_SAMPLES = ['criterion.txt', 'go.txt', 'go-verbose.txt', 'libtest.txt'];

describe.each([...JSON_SAMPLES, ...LOG_SAMPLES, 'go-events.jsonl'])('%s', (file) => {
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

test.each([
  ['go.txt', 'BenchmarkRepeat/size-512-2', 'size-512', 'size-8'],
  ['libtest.txt', 'test text::short', 'text::short', 'text::repeat'],
  ['criterion.txt', 'encode                  time:   [2.47', 'words::encode', 'name/repeat'],
])('%s cut in a row gives the rows before it, and that benchmark as failed', (file, start, unfinished, complete) => {
  const text = sample(file);
  const from = text.indexOf(start) + start.length;
  for (let end = from; end < from + 30 && text[end] !== '\n'; end++) {
    const { results, failed } = readResults(text.slice(0, end));
    expect(failed.at(-1)).toEqual({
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

  test.each(['req/s', 'MS/s', 'MB', 'ms/frame'])('%s stays as it is', (unit) => {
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

  test('the checkout is left out, but not a folder beside it', () => {
    expect(names(commands('/b (1)/x /b (1)2/x /a/b (1)/x'), '/b (1)/')).toEqual(['./x /b (1)2/x /a/b (1)/x']);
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
    ['[]', 'catch2', 'There is no format "catch2"'],
    ['Building\n{"results": [\n{"command": "a",\n"mean": 1,5}]}', undefined, 'not valid on line 4: "mean": 1,5'],
    ['{"results": [{"command": "a", "mean": 1}, {"command": 7}]}', undefined, 'results[1].command: expected string'],
    [`${sample('jmh.json')}\n[{"benchmark"`, undefined, 'cut off'],
  ])('%#: names the cause', (text, format, message) => {
    expect(() => readResults(text, { format })).toThrow(FormatError);
    expect(() => readResults(text, { format })).toThrow(message);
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
