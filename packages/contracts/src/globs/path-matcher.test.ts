import { expect, test } from 'vitest';
import { pathMatcher, rootsOf } from './path-matcher.js';

test.each([
  [['src'], ['src', 'src/a/b.c', 'src/.hidden'], ['srcs/a', 'a/src']],
  [['src/'], ['src/a'], ['a']],
  [['*.md'], ['a.md'], ['docs/a.md']],
  [
    ['**/*.{js,ts}', '!**/*.test.*'],
    ['a.js', 'b/c.ts'],
    ['a.test.js', 'a.c'],
  ],
  [['!docs'], ['src/a'], ['docs/a']],
  [['c++/(old)/a.*'], ['c++/(old)/a.c'], ['c/old/a.c']],
  [[], [], ['a']],
])('%j', (globs, inside, outside) => {
  expect([...inside, ...outside].filter(pathMatcher(globs))).toEqual(inside);
});

test('the roots hold all that can match', () => {
  expect(rootsOf(['dist/*.js', 'dist/css/a.css', 'out/a{1,2}/b', '!x', 'one.txt'])).toEqual(['dist', 'out', 'one.txt']);
  expect(rootsOf(['dist', '*.log'])).toEqual(['.']);
});
