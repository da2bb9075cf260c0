import { expect, test } from 'vitest';
import { formatTitle } from './titles.js';
import { chainable, leavesOf } from './tree.js';

test.each([
  ['%s %d %i %j 100%%', ['a', '1.5', 2.7, { b: 1 }], 'a 1.5 2 {"b":1} 100%'],
  ['%# %$', [], '3 4'],
  ['$size $deep.name $0', [{ size: 1, deep: { name: 'x' } }], "1 'x' { size: 1, deep: { name: 'x' } }"],
  ['$5 for $item', [1], 'undefined for $item'],
])('the title %s', (template, items, title) => {
  expect(formatTitle(template, items, 3)).toBe(title);
});

test('each spreads rows of arrays, for does not, and marks add up', () => {
  const calls = [];
  const describe = chainable((marks, title, body) => calls.push([marks, title.write(false), body()]));
  describe.skipIf(false).each([[1, 2]])('%i', (...args) => args);
  describe.concurrent.runIf(false).for([[1, 2]])('%i', (...args) => args);
  expect(calls).toEqual([
    [{}, '1', [1, 2]],
    [{ concurrent: true, skip: true }, '1', [[1, 2]]],
  ]);
});

test('only leaves out all that is beside it', () => {
  const node = (title, marks = {}, children = []) => ({
    kind: children[0] ? 'group' : 'bench',
    title,
    marks,
    children,
  });
  const file = node('', {}, [
    node('a'),
    node('b', { only: true }, [node('c'), node('d', { skip: true })]),
    node('e', {}, [node('f', { only: true }), node('g')]),
  ]);
  const leaves = leavesOf(file, 'bench');
  expect(leaves.filter(({ isSkipped }) => !isSkipped).map(({ titles }) => titles.join(''))).toEqual(['bc', 'ef']);
});
