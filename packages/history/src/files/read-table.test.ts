import { decodeText } from '@perfbot/formats';
import { describe, expect, test } from 'vitest';
import { readTable } from './read-table.js';

function read(text, options = {}) {
  const { rows, series } = readTable(text, options);
  return { labels: rows.map(({ label }) => label), ...Object.fromEntries(series.map((one) => [one.name, one.values])) };
}

const CLEAN = { labels: ['a1', 'b2', 'c3'], parse: [1210.5, 987, 1480.25], size: [52000, null, 54100] };
const ROWS = 'commit,parse,size\na1,1210.5,52000\nb2,987,\nc3,1480.25,54100\n';

const SAVED = {
  'as it is': ROWS,
  'semicolons and decimal commas': 'commit;parse;size\na1;1210,5;52000\nb2;987;\nc3;1480,25;54100\n',
  'points that group': 'commit;parse;size\na1;1.210,5;52.000\nb2;987;\nc3;1.480,25;54.100\n',
  'commas that group': 'commit,parse,size\na1,"1,210.5","52,000"\nb2,987,\nc3,"1,480.25","54,100"\n',
  'spaces that group': 'commit;parse;size\na1;1\u202f210,5;52\u00a0000\nb2;987;\nc3;1 480,25;54 100\n',
  'quoted decimal commas': 'commit,parse,size\na1,"1210,5",52000\nb2,987,\nc3,"1480,25",54100\n',
  tabs: ROWS.replaceAll(',', '\t'),
  'a declared separator': `sep=:\r\n${ROWS.replaceAll(',', ':')}`,
  'a title': `Results of main, nightly\n\n${ROWS}`,
  'padded titles': `Results,,\nExported,2024,\n,,\n${ROWS}`,
  'a title with a comma, over semicolons': `Results, nightly\n${ROWS.replaceAll(',', ';').replaceAll('.', ',')}`,
  'a mark, CRLF and empty rows': `\ufeff${ROWS},,\n,,\n\n`.replaceAll('\n', '\r\n'),
  'quotes and spaces': '"commit", "parse", "size"\n"a1", "1210.5", 52000\nb2 , 987 \nc3, 1.48025E3, 54100',
  'an empty margin': ROWS.replace(/^(.+)$/gm, ',$1,,'),
  "a spreadsheet's error": ROWS.replace('987,', '987,#DIV/0!'),
  'n/a': ROWS.replace('987,', '987,#N/A'),
  'a row of units': ROWS.replace('\n', '\n,ms,-\n'),
  'a repeated heading': ROWS.replace('c3', 'commit,parse,size\nc3'),
  'sums and a note': `${ROWS}Average,1225.9,53050\nMeasured on the old machine,,\n`,
  'a sum on top': ROWS.replace('\n', '\nTotal,3677.75,106100\n'),
  'a code fence': `\`\`\`csv\n${ROWS}\`\`\`\n`,
  'a column of text': 'commit,by,parse,size\na1,"Ann; B",1210.5,52000\nb2,Cy,987,\nc3,7,1480.25,54100\n',
};

test.each(Object.entries(SAVED))('a file reads as a clean one: %s', (_, text) => {
  expect(read(text)).toEqual(CLEAN);
});

test('UTF-16, in either byte order', () => {
  const text = '\ufeffcommit;Größe (µs)\r\na1;1,5\r\n';
  for (const bytes of [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
    expect(readTable(decodeText(bytes)).series).toEqual([{ name: 'Größe (µs)', unit: 'µs', values: [1.5] }]);
  }
});

test('what is left out or assumed is said', () => {
  expect(readTable(ROWS).warnings).toEqual([]);
  expect(readTable(`Nightly\n${SAVED['a column of text']}Total,,1,2`).warnings).toEqual([
    'Line 1 was taken for a title: Nightly',
    'Line 6 was taken for a summary: Total 1 2',
    'The column by was left out, because it holds no results.',
  ]);
});

test('a heading may be numbers, or missing, and the first rows may have no result', () => {
  expect(read('n,8,64\na1,1,2\nb2,3,4')).toEqual({ labels: ['a1', 'b2'], 8: [1, 3], 64: [2, 4] });
  expect(read('a1,1\nb2,3')).toEqual({ labels: ['a1', 'b2'], 'column 2': [1, 3] });
  expect(read(',x\n0,\n1,failed\n2,5')).toEqual({ labels: ['0', '1', '2'], x: [null, null, 5] });
  expect(read('Report,Q3\nwhen,x\nrun-a,5\nrun-b,6')).toEqual({ labels: ['run-a', 'run-b'], x: [5, 6] });
});

test('units in cells are brought to one', () => {
  expect(readTable('c,x,y\na,950 µs,5%\nb,1.2ms,６%').series).toEqual([
    { name: 'x', unit: 'ns', values: [950_000, 1_200_000] },
    { name: 'y', unit: '%', values: [5, 6] },
  ]);
});

test.each([
  [
    ['12.3 ± 0.4', '12.4±0.4', '12.5 +/- 0.4', '12.6 +- 2%', '12.7 (0.4)', '12.8 (±0.4)', '~13'],
    '',
    [12.3, 12.4, 12.5, 12.6, 12.7, 12.8, 13],
  ],
  [
    ['12.3 ms ± 0.4 ms', '12.4 ± 0.4 ms', '(12.5 ± 0.4) ms', '12.6ms ±2%', '12.7 ms [12, 13]'],
    'ms',
    [12.3, 12.4, 12.5, 12.6, 12.7],
  ],
  [['950 ms ± 40 ms', '1.2 s ± 40 ms'], 'ns', [950e6, 1.2e9]],
  [['12,3 ± 0,4', '1.012,5 ± 10,1'], '', [12.3, 1012.5]],
  [['1,234,567 ns/iter (+/- 5,600)', '987 ns/iter (+/- 56)'], 'ns/iter', [1_234_567, 987]],
  [['987 ops/sec ±1.20% (90 runs sampled)'], 'ops/sec', [987]],
  [['980', '1.2k', '1.3K', '2M', '1.5k ± 0.1k', '1.6 ± 0.1k'], '', [980, 1200, 1300, 2e6, 1500, 1600]],
  [['980 req/s', '1.2k req/s', '1.3K ± 30 req/s', '2 Mreq/s'], 'req/s', [980, 1200, 1300, 2e6]],
  [['512K', '1.5M'], 'B', [524_288, 1_572_864]],
  [['58.5s', '1:05.5', '1m10s', '1h 2m', '1:00:01'], 's', [58.5, 65.5, 70, 3720, 3601]],
])('the cells %j are read whole', (cells, unit, values) => {
  const text = `commit\tx\n${cells.map((cell, row) => `c${row}\t${cell}`).join('\n')}`;
  expect(readTable(text).series).toEqual([{ name: 'x', unit, values }]);
});

test('K is a thousand in a rate, and 1,024 in a size', () => {
  expect(read('c,a (req/s),throughput,size\na,990K,990K,980\nb,1.2M,1.2M,1.5K')).toMatchObject({
    'a (req/s)': [990_000, 1_200_000],
    throughput: [990_000, 1_200_000],
    size: [980, 1536],
  });
});

test('a column of units belongs to the results beside it', () => {
  expect(readTable('commit,loops,mean,unit,size,size unit\na,10,990,ms,900,kB\nb,10,1.2,s,1.5,MB')).toMatchObject({
    series: [
      { name: 'loops', unit: '', values: [10, 10] },
      { name: 'mean', unit: 'ns', values: [990e6, 1.2e9] },
      { name: 'size', unit: 'B', values: [900e3, 1.5e6] },
    ],
    warnings: [],
  });
  expect(read('commit,unit,x\na,ms,990\nb,s,1.2').x).toEqual([990e6, 1.2e9]);
});

describe('rows that run from the newest are turned round', () => {
  test.each([
    ['2024-03-02', '2024-03-01', '2024-02-13'],
    ['02.03.2024', '01.03.2024', '13.02.2024'],
    ['3/2/2024 1:05 PM', '3/2/2024 9:00 AM', '2/13/2024'],
    ['2/3/24', '1/3/24', '13/2/24'],
    ['"Mar 2, 2024"', '1 March 2024', '13-Feb-2024'],
    ['45353', '45352', '45335'],
  ])('%s', (...dates) => {
    const { rows, series, warnings } = readTable(`date,x\n${dates.map((date, row) => `${date},${row}`).join('\n')}`);
    expect(series[0].values).toEqual([2, 1, 0]);
    expect(rows[0].at).toBe(Date.UTC(2024, 1, 13));
    expect(warnings).toEqual([expect.stringContaining('from the newest')]);
  });

  test('also by a column of their own, and never by doubtful dates', () => {
    expect(read('commit,day,x\nb,2024-03-02,2\na,2024-03-01,1')).toEqual({ labels: ['a', 'b'], x: [1, 2] });
    expect(readTable('date,x\n01/02/2024,1\n02/01/2024,2').rows).toMatchObject([{ line: 2, at: null }, { line: 3 }]);
  });
});

describe('1,234', () => {
  const mixed = 'commit;x\na;987\nb;1,234';
  const alike = 'commit;x\na;1,100\nb;1,234';

  test('is refused where the file leaves it in doubt, until the user says', () => {
    expect(() => read(mixed, { isScaleFree: true })).toThrow('Line 3, x: 1,234 could be 1234 or 1.234. Say which');
    expect(() => read(mixed.replace(',', '.'))).toThrow('1.234 could be 1.234 or 1234');
    expect(() => read(alike)).toThrow('could be');
    expect(read(mixed, { decimal: 'point' }).x).toEqual([987, 1234]);
    expect(read(mixed, { decimal: 'comma' }).x).toEqual([987, 1.234]);
    expect(() => read(ROWS, { decimal: 'comma' })).toThrow(
      'Line 2, parse: 1210.5 is not a number with a decimal comma',
    );
  });

  test('is read, with a warning, where no ratio depends on it', () => {
    expect(readTable(alike, { isScaleFree: true })).toMatchObject({
      series: [{ values: [1.1, 1.234] }],
      warnings: [expect.stringContaining('the same either way')],
    });
  });

  test('has a decimal point between commas', () => {
    expect(read('commit,x\na,2\nb,1.234').x).toEqual([2, 1.234]);
  });
});

test.each([
  ['', 'It is empty'],
  ['1\n2\n3', 'It has one column'],
  ['commit,x\n', 'No column after the first holds numbers'],
  ['PK\x03\x04', 'Save the sheet as CSV'],
  ['commit,x\na,1,5\nb,2,5', 'Line 2 has 3 cells, and the heading has 2. A number with a comma in it needs quotes.'],
  ['commit,x\n"a\nb",1\n"c,2\nd,3', 'Line 4 has a quote that is not closed'],
  ['commit,x\na,1\nb,about 2\nc,3', 'Line 3, x: about 2 is not a number'],
  ['commit,x\na,980\nb,1.2q', 'Line 3, x: 1.2q is in another unit'],
  ['commit,id\na,5\nb,9', 'id was taken for ids'],
  ['commit,x\na,1 ms\nb,2 kB', 'Line 3, x: 2 kB is in another unit than line 2'],
  ['commit,name,value\na,x,1\na,y,9\nb,x,1\nb,y,9', 'Its labels repeat, with a row for each name'],
  ['size,x,commit\n5,1,a\n5,2,b\n6,3,c', 'Move commit there'],
])('%j is refused with the cause', (text, message) => {
  expect(() => readTable(text)).toThrow(message);
});
