import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readHistory, writeHistoryCsv, writeHistoryJson } from '../import-export.js';

const key = { benchmark: 'parse', metric: 'time', unit: 'ns', direction: 'smaller', suite: 's', machine: 'm' };

test('an export is a plain table, in which no cell is a formula', () => {
  const commits = [{ commit: 'a1', at: 0, title: '=SUM(A1), "so"' }];
  expect(writeHistoryCsv({ commits, series: [{ ...key, benchmark: '@a|b', values: [-1.5] }] })).toBe(
    "commit,date,title,'@a%7Cb | time | ns | smaller is better | s | m\n" +
      `a1,1970-01-01T00:00:00.000Z,"'=SUM(A1), ""so""",-1.5\n`,
  );
});

test('any export reads back as it was', () => {
  const pieces = [...'ab1 ,;"\'=-|%\t#(µ😀', '1,234', 'ms', '2024-01-02', 'Total'];
  const text = (more = []) => fc.string({ unit: fc.constantFrom(...pieces, ...more), maxLength: 5 });
  const name = text(['\n', '\r']);
  const commit = fc.record({
    commit: fc.stringMatching(/^[0-9a-f]{7}$/),
    at: fc.option(fc.nat(2 ** 31 - 1).map((seconds) => seconds * 1000)),
    title: text(),
  });
  const number = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.nat(9999).map((n) => n / 1000),
  );
  const history = fc.uniqueArray(commit, { minLength: 1, selector: (one) => one.commit }).chain((commits) => {
    const values = fc.array(fc.option(number.map((n) => n + 0)), {
      minLength: commits.length,
      maxLength: commits.length,
    });
    const direction = fc.constantFrom('smaller', 'bigger');
    const one = fc.record({ benchmark: name, metric: name, unit: name, direction, suite: name, machine: name, values });
    const series = fc.uniqueArray(one, { minLength: 1, maxLength: 4, selector: ({ benchmark }) => benchmark });
    return fc.record({ commits: fc.constant(commits), series });
  });
  const holds = (file) => {
    fc.pre(file.series.some(({ values }) => values.some((value) => value !== null)));
    for (const write of [writeHistoryCsv, writeHistoryJson]) {
      expect(readHistory(write(file))).toEqual({ ...file, warnings: [] });
    }
  };
  fc.assert(fc.property(history, holds), { seed: 1, numRuns: 300 });
});

describe("a spreadsheet's table", () => {
  test('gets the units and directions of a suite', () => {
    const text = 'commit,parse (ms),send [ops/s],copy (MB/s),score\na,1.1,4000,2,7\n';
    expect(readHistory(text, { better: 'bigger', suite: 'old' }).series).toMatchObject([
      { ...key, suite: 'old', machine: 'imported', values: [1_100_000] },
      { benchmark: 'send', unit: 'ns', direction: 'smaller', values: [250_000] },
      { benchmark: 'copy', unit: 'B/s', direction: 'bigger', values: [2_000_000] },
      { benchmark: 'score', metric: 'value', direction: 'bigger', values: [7] },
    ]);
  });

  test.each([
    ['commit,score\na,1', 'which way is better for score'],
    ['commit,x (ms)\na,1\na,2', 'Lines 2 and 3 are both a'],
    ['commit,x (ms)\na,1\n,2', 'Line 3 has no commit'],
    ['commit,x (ms),x (s)\na,1,2', 'Two series would both be x'],
  ])('%j is refused', (text, message) => {
    expect(() => readHistory(text)).toThrow(message);
  });
});

describe("github-action-benchmark's data.js", () => {
  const run = (id, date, tool, ...benches) => ({
    commit: { id, message: `Change ${id}\n\nBecause.`, timestamp: '2024-03-01T12:00:00+01:00' },
    date,
    tool,
    benches: benches.map(([name, value, unit]) => ({ name, value, unit, range: '± 1' })),
  });
  const read = (entries) => readHistory(`window.BENCHMARK_DATA = ${JSON.stringify({ lastUpdate: 1, entries })};\n`);

  test('has a suite for each of its names, and the last run of a commit', () => {
    const { commits, series } = read({
      Rust: [
        run('a', 1, 'cargo', ['fib', 5, 'ns/iter']),
        run('c', 3, 'cargo', ['fib', 9, 'ns/iter']),
        run('a', 4, 'cargo', ['fib', 6, 'ns/iter']),
      ],
      Js: [run('b', 2, 'benchmarkjs', ['fib', 2e6, 'ops/sec'])],
    });
    expect(commits.map(({ commit }) => commit)).toEqual(['a', 'b', 'c']);
    expect(commits[0]).toEqual({ commit: 'a', title: 'Change a', at: Date.UTC(2024, 2, 1, 11) });
    expect(series).toMatchObject([
      { suite: 'Rust', benchmark: 'fib', metric: 'time', unit: 'ns', direction: 'smaller', values: [6, null, 9] },
      { suite: 'Js', benchmark: 'fib', metric: 'time', unit: 'ns', direction: 'smaller', values: [null, 500, null] },
    ]);
  });

  test('takes the direction from a custom tool, and keeps two of one name apart', () => {
    const benches = [
      ['x', '1.5', 'points'],
      ['x', 2, 'points'],
      ['y', null, 'points'],
    ];
    expect(read({ Own: [run('a', 1, 'customBiggerIsBetter', ...benches)] })).toMatchObject({
      series: [
        { benchmark: 'x', direction: 'bigger', values: [1.5] },
        { benchmark: 'x #2', values: [2] },
      ],
      warnings: [expect.stringContaining('y has results with no usable value')],
    });
  });

  test("lets a unit's own direction beat the tool's, and reads all of a value in text", () => {
    const benches = [
      ['a', 2000, 'ops/sec'],
      ['b', '1.2k', 'req/s'],
      ['c', '1.5 s', 'ms'],
    ];
    expect(read({ Own: [run('a', 1, 'customSmallerIsBetter', ...benches)] }).series).toMatchObject([
      { unit: 'ns', direction: 'smaller', values: [500_000] },
      { unit: 'req/s', direction: 'bigger', values: [1200] },
      { unit: 'ns', direction: 'smaller', values: [1.5e9] },
    ]);
  });

  test('does not match namesakes by their places once one is added', () => {
    const x = (value) => ['x', value, 'ns'];
    expect(read({ Own: [run('a', 1, 'cargo', x(50)), run('b', 2, 'cargo', x(1), x(50))] }).series).toMatchObject([
      { benchmark: 'x #1 of 1', values: [50, null] },
      { benchmark: 'x', values: [null, 1] },
      { benchmark: 'x #2', values: [null, 50] },
    ]);
  });

  test("joins the two ways in which it has written Go's metrics", () => {
    const whole = (time) => ['BenchmarkFib', time, 'ns/op\t      16 B/op'];
    const parts = [
      ['BenchmarkFib - ns/op', 6, 'ns/op'],
      ['BenchmarkFib - B/op', 16, 'B/op'],
    ];
    expect(read({ Go: [run('a', 1, 'go', whole(5)), run('b', 2, 'go', whole(6), ...parts)] }).series).toMatchObject([
      { benchmark: 'BenchmarkFib', metric: 'time', values: [5, 6] },
      { benchmark: 'BenchmarkFib', metric: 'B/op', values: [16, 16] },
    ]);
  });

  test('is never run, and is refused when it is cut off or of another shape', () => {
    expect(() => readHistory('window.BENCHMARK_DATA = (globalThis.wasRun = { entries: {} })')).toThrow(
      'not plain JSON',
    );
    expect(globalThis.wasRun).toBeUndefined();
    expect(() => readHistory('window.BENCHMARK_DATA = { "entries": {')).toThrow('not plain JSON');
    expect(() => read({ Go: [{ date: 1, benches: [] }] })).toThrow('entries.Go[0].commit');
    expect(() => read({})).toThrow('no results');
  });
});
