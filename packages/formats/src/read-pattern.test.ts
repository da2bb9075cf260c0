import { expect, test } from 'vitest';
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

test('a part names its number, and a rate should be big', () => {
  expect(readPattern('read: 5 MB/s\nwrite: 900 kB/s', '(?<part>\\w+): (.+)')).toEqual([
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
