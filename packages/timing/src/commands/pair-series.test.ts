import { STANDARD_RULE } from '@perfbot/stats';
import { describe, expect, test } from 'vitest';
import { judgeSeries } from './judge-series.js';
import { pairSeries } from './pair-series.js';
import { addPattern, addResults } from './read-metrics.js';
import { Samples } from './samples.js';

/** The rows of two sides that print these texts in every round, by part and metric. */
function compared(benchmark, base, head, cores = undefined) {
  const ledgerOf = (text) => {
    const samples = new Samples();
    for (let round = 0; round < 10; round++) {
      const found = { values: [], missing: [], warnings: [], exit: null };
      const printed = `${typeof text === 'function' ? text(round) : text}\n`;
      if (benchmark.format) addResults(found, printed, { benchmark, step: null, checkout: '/checkout', cores });
      else
        for (const [metric, spec] of Object.entries(benchmark.metrics)) addPattern(found, metric, spec, null, printed);
      samples.addRound([found]);
    }
    return samples;
  };
  const judging = { rule: STANDARD_RULE, errorRate: 0.05, threshold: undefined, isPeakMemory: false };
  return Object.fromEntries(
    pairSeries({ base: ledgerOf(base), head: ledgerOf(head) }, { run: 'x', ...benchmark }).map((line) => {
      const error = (line.errors.head ?? line.errors.base)?.message;
      const row = judgeSeries('', line, judging);
      return [[line.part, line.metric].filter(Boolean).join(' '), error ? { verdict: 'failed', error } : row];
    }),
  );
}

const verdicts = (...args) =>
  Object.fromEntries(Object.entries(compared(...args)).map(([key, row]) => [key, row.verdict]));
const custom = (...rows) => JSON.stringify(rows.map(([name, value, unit = 'ns']) => ({ name, unit, value })));
const SMALLER = { format: 'custom-smaller' };

describe('a pattern', () => {
  const row = (unit, base, head) =>
    compared({ metrics: { n: { pattern: 'is (.+)', unit } } }, `is ${base}`, `is ${head}`).n;

  test.each([
    ['req/s', '980.00', '1.20k', 'better', 1200 / 980],
    ['Mbps', '940 Mbps', '1.10 Gbps', 'better', 1100 / 940],
    ['s', '58.000s', '1:05.000', 'worse', 65 / 58],
    [undefined, '1 class', '2 classes', 'worse', 2],
  ])('in %s: %s against %s is %s', (unit, base, head, verdict, ratio) => {
    expect(row(unit, base, head)).toMatchObject({ verdict, ratio: expect.closeTo(ratio) });
  });

  test.each([
    [undefined, '55.00', '1.10q'],
    ['ms', '55.00', '1.10 q'],
    ['points', '55.00', '1.10q'],
    ['Mbaud', '940 Mbaud', '1.10 Gbaud'],
    [undefined, '940 Mbps', '120 MB/s'],
  ])('in %s: %s against %s fails, and quotes it', (unit, base, head) => {
    expect(row(unit, base, head)).toEqual({ verdict: 'failed', error: expect.stringContaining(`"${head}"`) });
  });

  test('the word after the group counts where it may be a unit', () => {
    const rows = (...sides) => verdicts({ metrics: { n: { pattern: '([\\d.]+)' } } }, ...sides);
    expect(rows('940 baud', '1.10 kbaud')).toEqual({ n: 'failed' });
    expect(rows('1 passed', '2 failed')).toEqual({ n: 'worse' });
  });

  test("a metric's name may say that it is a rate", () => {
    expect(verdicts({ metrics: { rps: { pattern: '(.+)' } } }, '100', '200')).toEqual({ rps: 'better' });
  });
});

describe('a unit that changes between the sides', () => {
  test.each([
    [[990, 'kB'], [1.5, 'MB'], 'size', 'worse', 1500 / 990],
    [[1024, 'KiB'], [1, 'MiB'], 'size', 'same', 1],
    [[900, 'MB/s'], [1.8, 'GB/s'], 'throughput', 'better', 2],
    [[600, 'req/min'], [5, 'req/s'], 'req/s', 'worse', 0.5],
    [[2000, 'ops/sec'], [1, 'ms'], 'time', 'worse', 2],
  ])('%j and %j', (base, head, metric, verdict, ratio) => {
    expect(compared(SMALLER, custom(['a', ...base]), custom(['a', ...head]))).toEqual({
      [`a ${metric}`]: expect.objectContaining({ verdict, ratio: expect.closeTo(ratio) }),
    });
  });

  test('fails where it does not convert', () => {
    const rows = Object.values(compared(SMALLER, custom(['a', 1, 'MB']), custom(['a', 9, 'blocks'])));
    expect(rows).toEqual(Array(2).fill({ verdict: 'failed', error: expect.stringMatching(/"1 MB".*"9 blocks"/) }));
  });

  test('keeps the metric that is listed by one of them', () => {
    const benchmark = { ...SMALLER, metrics: { kB: {} } };
    expect(verdicts(benchmark, custom(['a', 990, 'kB']), custom(['a', 2, 'MB']))).toEqual({ 'a kB': 'worse' });
  });
});

describe('Go', () => {
  const log = (rows) =>
    Object.entries(rows)
      .map(([name, ns]) => `Benchmark${name}\t9\t${ns} ns/op`)
      .join('\n');
  const go = (base, head, cores = undefined) => verdicts({ format: 'go' }, log(base), log(head), cores);

  test.each([
    [{ 'P/size-8': 1 }, { 'P/size-8': 3, 'P/size-64': 9 }, { 'P/size-8': 'worse', 'P/size-64': 'added' }],
    [{ 'P/size-8': 1 }, { 'P/size-64': 9 }, { 'P/size-8': 'removed', 'P/size-64': 'added' }],
    [{ 'P/m-4-8': 1 }, { 'P/m-4-64': 9 }, { 'P/m-4-8': 'removed', 'P/m-4-64': 'added' }],
    [{ 'P/m-4-8': 1 }, { 'P/m-4-8': 3, 'P/m-4-64': 9 }, { 'P/m-4-8': 'worse', 'P/m-4-64': 'added' }],
    [{ 'P/size-8-2': 1 }, { 'P/size-8-2': 3, 'P/size-64-2': 9 }, { 'P/size-8': 'worse', 'P/size-64': 'added' }],
    [{ 'P/small-2': 1 }, { 'P/small-2': 3, 'G-2': 9 }, { 'P/small-2': 'worse', G: 'added' }],
  ])('%j against %j', (base, head, expected) => {
    expect(go(base, head)).toEqual(
      Object.fromEntries(Object.entries(expected).map(([name, verdict]) => [`Benchmark${name} time`, verdict])),
    );
  });

  test('the count of cores tells the suffix where the log does not', () => {
    expect(go({ 'P/small-2': 1 }, { 'P/small-2': 3 }, 2)).toEqual({ 'BenchmarkP/small time': 'worse' });
  });

  test('a sub-benchmark that fails at once, and so has no suffix, is still the same one', () => {
    const head = `${log({ 'G-2': 1 })}\n--- FAIL: BenchmarkP/a`;
    expect(verdicts({ format: 'go' }, log({ 'G-2': 1, 'P/a-2': 1 }), head)).toEqual({
      'BenchmarkG time': 'same',
      'BenchmarkP/a time': 'failed',
    });
  });

  test('its own numbering of namesakes is not trusted either', () => {
    expect(Object.values(go({ 'P/#00': 5 }, { 'P/#00': 1, 'P/#01': 5 }))).toEqual(['failed', 'failed']);
  });
});

describe('benchmarks that share a name', () => {
  const rows = (base, head) =>
    Object.values(verdicts(SMALLER, ...[base, head].map((all) => custom(...all.map((ns) => ['a', ns])))));

  test('are compared in order while that holds', () => {
    expect(rows([100, 500], [100, 1000])).toEqual(['same', 'worse']);
    expect(rows([100, 500], [100, 500, 50])).toEqual(['same', 'same', 'added']);
  });

  test("include pytest's cases that are named by their place", () => {
    const side = (...cases) =>
      JSON.stringify({
        benchmarks: cases.map(([id, items, median]) => ({ name: `t[${id}]`, params: { items }, stats: { median } })),
      });
    const pytest = (...sides) => Object.values(verdicts({ format: 'pytest-benchmark' }, ...sides));
    expect(pytest(side(['items0', [2], 2]), side(['items0', [1], 1], ['items1', [2], 2]))).toEqual([
      'failed',
      'failed',
    ]);
    expect(pytest(side(['items0-x', [2], 2]), side(['items1-x', [2], 4]))).toEqual(['failed', 'failed']);
    expect(pytest(side(['items1', 'items1', 2]), side(['items2', 'items2', 4]))).toEqual(['added', 'removed']);
  });

  test.each([
    [
      [100, 200],
      [50, 100, 200],
    ],
    [[100], [50, 100]],
    [
      [100, 200],
      [200, 100],
    ],
    [
      [100, 200],
      [50, 100],
    ],
  ])('fail for %j against %j', (base, head) => {
    expect(new Set(rows(base, head))).toEqual(new Set(['failed']));
  });
});

test('a name with an address that differs in every launch is one benchmark', () => {
  const side = (ns) => (round) => custom([`f[<A object at 0x7f3a2c1d${ns + round}0>]`, ns]);
  expect(verdicts(SMALLER, side(100), side(200))).toEqual({ 'f[<A object at 0x…>] time': 'worse' });
});

test('where a median is 0, both sides give their means', () => {
  const side = (median, mean) => JSON.stringify({ testResults: { s: [{ name: 'a', median, mean }] } });
  const rows = compared({ format: 'vitest' }, side(0, 0.00005), side(0.0001, 0.00005));
  expect(rows['s > a time']).toMatchObject({ base: 50, head: 50, verdict: 'same' });
  expect(compared({ format: 'vitest' }, side(1, 5), side(2, 5))['s > a time'].ratio).toBeCloseTo(2);
});

describe('what is no cost of a call', () => {
  const jmh = (key, scoreUnit) => (score) =>
    JSON.stringify([
      {
        benchmark: 'a',
        mode: 'avgt',
        primaryMetric: { score: 1, scoreUnit: 'ns/op' },
        secondaryMetrics: { [key]: { score, scoreUnit } },
      },
    ]);

  test('a total is left out, unless it is asked for', () => {
    const side = jmh('gc.time', 'ms');
    expect(verdicts({ format: 'jmh' }, side(20), side(40))).toEqual({ 'a [avgt] time': 'same' });
    expect(verdicts({ format: 'jmh', metrics: { 'gc.time': {} } }, side(20), side(40))).toEqual({
      'a [avgt] gc.time': 'worse',
    });
  });

  test.each([
    [0.0001, 0.0002, { base: 0, head: 0, ratio: null, verdict: 'same' }],
    [0.0001, 24, { base: 0, head: 24, verdict: 'worse' }],
    [0.9, 1.1, { verdict: 'inconclusive' }],
    [8.1, 8.9, { verdict: 'inconclusive' }],
    [24.001, 24.002, { verdict: 'same' }],
    [16, 17, { verdict: 'worse' }],
  ])('%d B against %d B', (base, head, row) => {
    const side = jmh('gc.alloc.rate.norm', 'B/op');
    expect(compared({ format: 'jmh' }, side(base), side(head))['a [avgt] allocated']).toMatchObject(row);
  });

  test('one collection more, or a fraction of a cycle, is no change', () => {
    const side = (Median, Gen0Collections) =>
      JSON.stringify({
        Benchmarks: [{ FullName: 'a', Statistics: { Median }, Memory: { Gen0Collections, TotalOperations: 3000 } }],
      });
    const rows = (...sides) => verdicts({ format: 'benchmarkdotnet' }, ...sides);
    expect(rows(side(0.001, 6), side(0.02, 7))).toEqual({ 'a time': 'inconclusive', 'a gen0': 'inconclusive' });
    expect(rows(side(1, 1), side(2, 4))).toEqual({ 'a time': 'worse', 'a gen0': 'worse' });
  });
});
