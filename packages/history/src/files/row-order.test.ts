import { describe, expect, test } from 'vitest';
import { readHistory, writeHistoryCsv, writeHistoryJson } from '../import-export.js';
import { readSeries } from './read-document.js';

const ROWS = Array.from({ length: 24 }, (_, row) => row);
const valueAt = (row) => 100.5 + row;
const VALUES = ROWS.map(valueAt);
const SHUFFLED = ROWS.map((row) => (row * 7 + 11) % ROWS.length);
const hash = (row) => `f${(Math.imul(row + 1, 2_654_435_761) >>> 8).toString(16).padStart(6, '0')}`;
const seconds = (row) => 1_773_000_000 + row * 86_400;
const iso = (row) => new Date(seconds(row) * 1000).toISOString();
const csv = (heading, cells, order) =>
  [`${heading},x`, ...order.map((row) => `${cells(row)},${valueAt(row)}`)].join('\n');
const ONE_SERIES = [{ name: 'x', unit: '', values: VALUES }];

describe.each([
  ['time', seconds],
  ['t', (row) => seconds(row) * 1000],
  ['timestamp', (row) => `${seconds(row)}000000000`],
  ['date', (row) => iso(row).replace(/\D/g, '').slice(0, 14)],
  ['build', (row) => 95 + row],
  ['label', (row) => `#${95 + row}`],
  ['label', (row) => `build-${95 + 3 * row} (${hash(row)})`],
  ['run_id', (row) => 9_100_000_000 + row ** 2 * 1013],
  ['version', (row) => `1.${row}`],
  ['version', (row) => `${1 + Math.floor(row / 12)}.10.${10 + (row % 12)}`],
  ['label', (row) => `v2.${row >> 2}.0${['-alpha.2', '-alpha.10', '-rc1', ''][row % 4]}`],
  ['label', (row) => `v1.4.0-${row + 1}-g${hash(row)}`],
  ['label', (row) => `nightly-${iso(row).slice(0, 10)}`],
  ['commit', (row) => `HEAD~${24 - row}`],
  ['days_ago', (row) => 24 - row],
  ['commit,created_at', (row) => `${hash(row)},${seconds(row)}`],
  ['commit,buildNumber', (row) => `${hash(row)},${95 + row}`],
  ['commit,build', (row) => `${hash(row)},#${95 + row}`],
  ['commit,run', (row) => `${hash(row)},${95 + row}`],
  ['date,run_id', (row) => `${iso(row >> 2)},${500 + row}`],
])('rows told by %s (case %#) are read oldest first', (heading, cells) => {
  test('as they stand', () => {
    const { series, warnings } = readSeries(csv(heading, cells, ROWS));
    expect(series).toEqual(ONE_SERIES);
    expect(warnings.join()).not.toContain('the rows');
  });

  test.each([
    ['from the newest', ROWS.toReversed()],
    ['out of order', SHUFFLED],
  ])('%s', (said, order) => {
    const { series, warnings } = readSeries(csv(heading, cells, order));
    expect(series).toEqual(ONE_SERIES);
    expect(warnings.join()).toContain(said);
  });
});

test.each([
  ['pr', (row) => 400 + (row ^ 3)],
  ['commit,pr', (row) => `${hash(row)},#${400 + (row ^ 3)}`],
  ['commit,date', (row) => `${hash(row)},${iso(row ^ 1)}`],
  ['commit,time', (row) => `${hash(row)},${seconds(row)}`],
  ['date', (row) => (row === 5 ? 'n/a' : iso(row))],
  ['tag', (row) => (row === 23 ? 'main' : `v1.${row}.0`)],
  ['build', (row) => (row < 15 ? 200 + row : row - 14)],
  ['week', (row) => 1 + ((40 + row) % 52)],
  ['build,date', (row) => `${row},${iso(row === 3 ? 30 : row)}`],
  [',build', (row) => `${23 - row},${95 + row}`],
])('%s tells the direction, and moves no row', (heading, cells) => {
  for (const order of [ROWS, ROWS.toReversed()])
    expect(readSeries(csv(heading, cells, order)).series).toEqual(ONE_SERIES);
});

test.each([
  ['commit', hash],
  ['id', (row) => 1000 * SHUFFLED[row]],
  ['run', (row) => row % 8],
  ['commit,node_version', (row) => `${hash(row)},${row < 12 ? '22.1.0' : '20.11.1'}`],
])('%s tells nothing', (heading, cells) => {
  expect(readSeries(csv(heading, cells, ROWS)).series).toEqual(ONE_SERIES);
});

test('two files that were joined the wrong way round are put right', () => {
  const order = [...ROWS.slice(10), ...ROWS.slice(0, 10)];
  expect(readSeries(csv('build', (row) => row + 1, order)).series).toEqual(ONE_SERIES);
  expect(readSeries(csv('commit,date', (row) => `${hash(row)},${iso(row)}`, order)).series).toEqual(ONE_SERIES);
});

describe('a column of numbers', () => {
  const noisy = (row) => 1000 + ((row * 37) % 11) + (row < 12 ? 0 : 300);
  const namesIn = (name, cell) =>
    readSeries(csv(`commit,${name}`, (row) => `${hash(row)},${cell(row)}`, ROWS)).series.map((one) => one.name);

  test.each([
    ['id', noisy],
    ['PR', (row) => (row % 5 === 0 ? '' : `${noisy(row)}.0`)],
    ['runner_id', (row) => row % 3],
    ['workflowRunId', noisy],
    ['pipeline', (row) => 5000 + row ** 2],
    ['n', (row) => row],
    ['go version', (row) => (row < 12 ? '1.21' : '1.22.3')],
    ['git_sha', (row) => (row % 4 === 0 ? hash(row) : '1234567')],
  ])('named %s holds ids', (name, cell) => expect(namesIn(name, cell)).toEqual(['x']));

  test.each([
    ['build', noisy],
    ['index', noisy],
    ['find_by_id', noisy],
    ['parse_id', noisy],
    ['id (ns)', noisy],
    ['version', (row) => 10 + SHUFFLED[row] / 10],
    ['hash', (row) => noisy(row) + 0.5],
    ['size', (row) => 5000 + row ** 2],
    ['time', (row) => 1_700_000_000 + noisy(row)],
  ])('named %s holds results', (name, cell) => expect(namesIn(name, cell)).toEqual([name, 'x']));
});

describe('JSON that runs from the newest', () => {
  const newestFirst = ROWS.toReversed();
  const records = newestFirst.map((row) => ({ x: valueAt(row), run_id: 70 + row, commit: hash(row) }));
  const nested = newestFirst.map((row) => ({
    commit: { id: hash(row), timestamp: iso(row) },
    benches: [{ name: 'x', value: valueAt(row), unit: 'ns' }],
  }));
  const key = { benchmark: 'x', metric: 'time', unit: 'ns', direction: 'smaller', suite: 's', machine: 'm' };
  const exported = {
    commits: newestFirst.map((row) => ({ commit: hash(row), title: '', at: seconds(row) * 1000 })),
    series: [{ ...key, values: VALUES.toReversed() }],
  };

  test.each([
    ['a list', JSON.stringify(records, null, 2)],
    ['in a code fence', `\`\`\`json\n${JSON.stringify(records)}\n\`\`\`\n`],
    ['lines', records.map((record) => `${JSON.stringify(record)}\r\n`).join('')],
    ['a list in an object', JSON.stringify({ repository: 'a', runs: nested })],
    [
      'backfilled runs',
      `BENCHMARK_DATA = ${JSON.stringify({ entries: { s: nested.map((run, date) => ({ ...run, date })) } })}`,
    ],
    ['an export', writeHistoryJson(exported)],
    ['an export in CSV', writeHistoryCsv(exported)],
  ])('is turned round: %s', (_, text) => {
    expect(readSeries(text)).toMatchObject({
      rows: ROWS.map((row) => ({ label: hash(row) })),
      series: [{ values: VALUES }],
    });
    expect(readHistory(text, { better: 'smaller' })).toMatchObject({
      commits: ROWS.map((row) => ({ commit: hash(row) })),
      series: [{ benchmark: 'x', values: VALUES }],
    });
  });

  test('keeps results apart from the labels', () => {
    const { rows, series } = readSeries('[{ "x": "n/a", "time": 1.5, "id": 8 }, { "x": 2, "time": 2.5, "id": 5 }]');
    expect(rows.map(({ label }) => label)).toEqual(['5', '8']);
    expect(series).toMatchObject([{ values: [2, null] }, { values: [2.5, 1.5] }]);
    expect(readSeries('[{ "x": 1.5, "y": 2.5 }]').series).toHaveLength(2);
  });

  test('of another shape is refused', () => {
    expect(() => readSeries('{ "x": [1, 2] }')).toThrow('Expected a list with an object for each commit');
  });
});
