import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesFilters, mayMatchFilters } from './filter.js';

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

test.each([
  ['go/', 'GO/Parse*', false, true],
  ['go/', 'g?/a', false, true],
  ['go/', 'rust/*', false, false],
  ['go/', 'parse', false, false],
  ['a.js > ', 'parse', true, true],
  ['a.js > ', 'b.js > *', true, false],
])('a name that starts with %j may match %j', (start, glob, hasGroups, expected) => {
  expect(mayMatchFilters(start, [glob], hasGroups)).toBe(expected);
});

test('no name that matches is ruled out by its start', () => {
  const text = (...parts) => fc.string({ unit: fc.constantFrom('a', 'B', '(', ' > ', ...parts), maxLength: 3 });
  fc.assert(
    fc.property(text(), text(), text('*', '?'), (start, rest, glob) => {
      const hasGroups = (start + rest).includes(' > ');
      return !matchesFilters(start + rest, [glob]) || mayMatchFilters(start, [glob], hasGroups);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
