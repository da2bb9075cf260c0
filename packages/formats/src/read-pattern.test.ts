import { describe, expect, test } from 'vitest';
import { inCommonUnit } from './common-unit.js';
import { readPattern } from './read-pattern.js';
import { withinTime } from './within-time.js';

test.each([
  ['Booted in 412 ms', 'Booted in (\\d+) ms', {}, 412e6, 'ns'],
  ['Booted in 412ms.', 'Booted in (.+)', {}, 412e6, 'ns'],
  ['\x1b[32mBooted\x1b[0m in 1.1 \u00b5s\r\n', 'Booted in (.+)$', {}, 1100, 'ns'],
  ['Booted in 1.1 \u03bcs', 'in (?<value>\\S+) (?<unit>\\S+)', { unit: 'ms' }, 1100, 'ns'],
  ['Booted in 1,5 seconds', 'in ([\\d,]+)', {}, 1.5e9, 'ns'],
  ['Booted in 1,234.5', 'in (.+)', { unit: 'us' }, 1_234_500, 'ns'],
  ['Booted in 1,234 ms', 'in (.+)', { decimal: 'point' }, 1234e6, 'ns'],
  ['Booted in 1.234 ms', 'in (.+)', { decimal: 'comma' }, 1234e6, 'ns'],
  ['real\t1m30.5s', 'real\\s+(.+)', {}, 90.5e9, 'ns'],
  ['took 1\ntook 2', 'took (\\d)', {}, 2, ''],
  ['wrote 12 classes and more', 'wrote (\\d+)', {}, 12, ''],
  ['wrote 12 classes', 'wrote (.+)', {}, 12, 'classes'],
  ['heap 1.5 MiB', 'heap (.+)', {}, 1.5 * 2 ** 20, 'B'],
  ['1 200 req/s', '^(.+)', {}, 1200, 'req/s'],
  ['delta -3', 'delta (.+)', {}, -3, ''],
])('%j by %s', (text, pattern, options, value, unit) => {
  expect(readPattern(text, pattern, options)).toMatchObject([{ part: null, value, unit }]);
});

describe.each(['is (.+)', 'is (\\S+)', 'is ([\\d.]+)', 'is (\\d+)', '.*?([\\d.]+)\\D*$'])('by %s', (pattern) => {
  test.each([
    ['1.20k', 'req/s', 1200, 'req/s'],
    ['1.2K', 'req/s', 1200, 'req/s'],
    ['1.2k/s', 'req/s', 1200, 'req/s'],
    ['1.2M', undefined, 1.2e6, ''],
    ['1.2K ops/s', undefined, 1200, 'ops/s'],
    ['1.2 Mops/s', 'ops/s', 1.2e6, 'ops/s'],
    ['1.2 million', 'rows', 1.2e6, 'rows'],
    ['1.2k', 'ms', 1.2e9, 'ns'],
    ['1.5K', 'B', 1536, 'B'],
    ['512m', 'MB', 2 ** 29, 'B'],
    ['1.5kb', undefined, 1500, 'B'],
    ['1.5 megabytes', 'kB', 1.5e6, 'B'],
    ['1.5MB', 'kB/s', 1.5e6, 'B/s'],
    ['940', 'Mbps', 940e6, 'bit/s'],
    ['1.10 Gbps', 'Mbps', 1.1e9, 'bit/s'],
    ['1.10 Gbits/sec', undefined, 1.1e9, 'bit/s'],
    ['1e3', undefined, 1000, ''],
    ['1.5e-3 s', undefined, 1.5e6, 'ns'],
    ['1\u202f234 ms', undefined, 1234e6, 'ns'],
    ['58.000s', 's', 58e9, 'ns'],
    ['1:05.000', 's', 65e9, 'ns'],
    ['0:01.05elapsed', undefined, 1.05e9, 'ns'],
    ['1:02:03', undefined, 3723e9, 'ns'],
    ['01:05 min', undefined, 65e9, 'ns'],
    ['01:05 h', undefined, 3900e9, 'ns'],
    ['1-00:00:01', undefined, 86401e9, 'ns'],
    ['1m5s', undefined, 65e9, 'ns'],
    ['0m1.234s', 'ms', 1.234e9, 'ns'],
    ['0m1,234s', undefined, 1.234e9, 'ns'],
    ['1 min 5 s', undefined, 65e9, 'ns'],
    ['1 minute and 5 seconds', undefined, 65e9, 'ns'],
    ['1h02m', undefined, 3720e9, 'ns'],
    ['1h30', undefined, 5400e9, 'ns'],
    ['2s 300ms', undefined, 2.3e9, 'ns'],
    ['2m', 's', 120e9, 'ns'],
    ['2h', undefined, 7200e9, 'ns'],
  ])('%s, where %s is expected', (text, expected, value, unit) => {
    expect(readPattern(`it is ${text}`, pattern, { unit: expected })).toMatchObject([{ value, unit }]);
  });

  test.each([
    ['1.10q', 'ms'],
    ['1.2m', 'req/s'],
    ['1.2B', 'req/s'],
    ['1.2G', 'Mbps'],
  ])('%s is refused where %s is expected', (text, unit) => {
    expect(() => readPattern(`it is ${text}`, pattern.replace('\\D*$', '(?=\\D*$)'), { unit })).toThrow(text);
  });
});

test.each([
  ['took 1 234 ms', 'took (\\d+)', '1 234'],
  ['took 1 234 ms', '(\\d+) ms', '1 234'],
  ['took 1,234.5 ms', '([\\d.]+) ms', '1,234.5'],
  ['took 1,5 s', 'took ([\\d.]+)', '1,5'],
  ['took 5-10 s', 'took (.+)', '5-10 s'],
])('%j by %s may be one number or two', (text, pattern, quoted) => {
  expect(() => readPattern(text, pattern)).toThrow(quoted);
});

test.each([
  ['12,345,678', '^(\\d+),', {}, 12],
  ['12,345,678', ',(\\d+)$', {}, 678],
  ['run 3 412 ms', 'run \\d+ (\\d+) ms', {}, 412e6],
  ['v8 412 ms', '(\\d+) ms', {}, 412e6],
  ['size-8', '(\\d+)', {}, 8],
  ['delta -8', '(\\d+)', {}, -8],
  ['took 1,5 s', 'took ([\\d.]+)', { decimal: 'comma' }, 1.5e9],
  ['1m 5s', '(?<part>\\S+) (\\d+)s', {}, 5e9],
  ['0.01u 0.02s', '([\\d.]+)u', { unit: 's' }, 1e7],
  ['0.01user 0.02system', '^(\\S+)', { unit: 's' }, 1e7],
  ['avg 5 min=3', 'avg (\\d+)', {}, 5],
  ['time (ms): 5', '\\((?<unit>\\w+)\\): (\\d+)', {}, 5e6],
  ['mean 12.5 ms ± 0.4 ms', 'mean (.+)', {}, 12.5e6],
  ['Latency   1.20ms  300.00us   5ms', 'Latency\\s+(\\S+)', {}, 1.2e6],
  ['Elapsed (m:ss): 1:05.25', 'Elapsed.*:(.+)', {}, 65.25e9],
  ['hits 12:30', 'hits (\\d+):', {}, 12],
  ['took PT1M5S', 'took (.+)', {}, 65e9],
])('%j by %s takes nothing that stands beside it', (text, pattern, options, value) => {
  expect(readPattern(text, pattern, options)).toMatchObject([{ value }]);
});

test.each([
  ['Requests/sec:  980.00', 'bigger'],
  ['Requests per second:    980 (mean)', 'bigger'],
  ['Transfer/sec:  1.20MB', 'bigger'],
  ['throughput = 980', 'bigger'],
  ['Errors/sec: 3', null],
  ['Requests: 980', null],
])('the label of %j makes it %s', (text, direction) => {
  expect(readPattern(text, '([\\d.]+)')).toMatchObject([{ direction }]);
});

test("a part's name loses its address and the checkout", () => {
  const text = '<A at 0x7f3a2c1d9e50>: 1\n<A at 0x7f3a2c1d9f10>: 2\n/head/a.js: 3';
  expect(readPattern(text, '(?<part>.+): (\\d)', { checkout: '/head' })).toMatchObject([
    { part: '<A at 0x…>', value: 1 },
    { part: '<A at 0x…> #2', sharedName: '<A at 0x…>', value: 2 },
    { part: './a.js', value: 3 },
  ]);
});

test('a part names its number, and a rate should be big', () => {
  expect(readPattern('read: 5 MB/s\nwrite: 900 kB/s', '(?<part>\\w+): (.+)')).toMatchObject([
    { part: 'read', value: 5e6, unit: 'B/s', direction: 'bigger' },
    { part: 'write', value: 9e5, unit: 'B/s', direction: 'bigger' },
  ]);
});

test('what is absent, no number or in doubt is never a number', () => {
  expect(readPattern('crashed', 'in (.+)')).toEqual([]);
  expect(() => readPattern('in NaN ms', 'in (.+)')).toThrow('found "NaN ms", which is no number');
  expect(() => readPattern('in 1.2.3', 'in (.+)')).toThrow('no number');
  expect(() => readPattern('in 1,234 ms', 'in (.+)')).toThrow(/two ways.*decimal: point/);
});

test.each([
  [2, 'ops/ms', 2000, 'ops/s'],
  [2, 'KB', 2000, 'B'],
  [2, 'bytes/op', 2, 'B/op'],
  [2, 'ms/op', 2e6, 'ns'],
  [2, 'allocs/op', 2, 'allocs/op'],
])('%d %s has a common unit', (amount, written, value, unit) => {
  expect(inCommonUnit(amount, written)).toEqual({ value, unit });
});

test('an endless pattern is stopped', () => {
  expect(() => withinTime(() => /^(a+)+$/.test(`${'a'.repeat(80)}!`), 0.05)).toThrow(/took more than/);
});
