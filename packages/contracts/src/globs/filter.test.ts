import { expect, test } from 'vitest';
import { matchesFilters } from './filter.js';

test.each([
  ['sort(size: 8)', 'sort', true],
  ['sort(size: 8)', '*SIZE: ?)', true],
  ['Bench.Parse<T, U>', '*Parse<T, U>*', true],
  ['resort', 'sort', false],
  ['axb', 'a.b', false],
  ['a'.repeat(900), `${'*a'.repeat(100)}b`, false],
])('case %#', (name, glob, expected) => {
  expect(matchesFilters(name, [glob])).toBe(expected);
});
