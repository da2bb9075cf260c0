import { describe, expect, test } from 'vitest';
import { describeValue } from './describe-value.js';
import { makeFirstCalls } from './first-calls.js';

const textOf = (value) => describeValue(value, ['/side/one', '/side/two']);
const upTo = (length) => Array.from({ length }, (_, index) => index);
class Cached {
  _cache = Math.random();
  size = 1;
}
class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}
class Printed extends Money {
  toString() {
    return `${this.cents} cents`;
  }
}
class Endless extends Money {
  *[Symbol.iterator]() {
    for (;;) yield this.cents;
  }
}
const cyclic = () => {
  const node = { name: 'a' };
  return Object.assign(node, { self: node });
};

test.each([
  ['the order of keys', { a: 1, b: 2 }, { b: 2, a: 1, c: undefined }],
  ['the order of a set', new Set([1, 2]), new Set([2, 1])],
  ['the order of a sum', 0.1 + 0.2 + 0.3, 0.3 + 0.2 + 0.1],
  ['the kind of array', [1, 2], Int32Array.of(1, 2)],
  ["a class's own bookkeeping", new Cached(), { size: 1 }],
  ["the checkout's path", '/side/one/a.txt', '/side/two/a.txt'],
  ['a private field', new Money(1), { cents: 1 }],
  ['a cycle', cyclic(), cyclic()],
])('%s makes no other value', (_, one, other) => {
  expect(textOf(one)).toBe(textOf(other));
});

test.each([
  [1, '1'],
  [2 ** 53 - 1, 2 ** 53 - 2],
  [0.5, 0.500001],
  [
    [1, 2],
    [2, 1],
  ],
  [upTo(200_000), upTo(200_000).with(-1, 0)],
  [Buffer.alloc(1e6), Buffer.alloc(1e6).fill(1, 777, 778)],
  [`${'a'.repeat(1e5)}b`, `${'a'.repeat(1e5)}c`],
  [new Map([['a', { b: 1 }]]), new Map([['a', { b: 2 }]])],
  [{ _id: 1 }, { _id: 2 }],
  [new Money(1), new Money(2)],
  [new Printed(1), new Printed(2)],
  [new Endless(1), new Endless(2)],
  [new URL('https://example.com/a'), new URL('https://example.com/b')],
])('other values have other text, which stays short (%#)', (one, other) => {
  expect(textOf(one)).not.toBe(textOf(other));
  expect(textOf(one).length).toBeLessThanOrEqual(60);
});

describe('the input', () => {
  const shuffled = () => upTo(100).map((index) => (index * 37) % 100);
  const byValue = (a, b) => a - b;
  const usedUpBy = async (make) => (await makeFirstCalls({ fn: make(shuffled()) }, undefined, '/side')).usedUp;

  test.each([
    ['a sort in place', (data) => () => data.sort(byValue)],
    ['a queue that is drained', (data) => () => data.pop()],
    ['values that are rounded in place', (data) => () => data.splice(0, 100, ...data.map((value) => value & ~3))],
    [
      'a sort in a function that it calls',
      (data) => {
        const library = { work: () => data.sort(byValue) };
        return () => library.work();
      },
    ],
  ])('is used up by %s', async (_, make) => {
    expect(await usedUpBy(make)).toBe('data');
  });

  test.each([
    ['a sort of a copy', (data) => () => [...data].sort(byValue)],
    ['reversing', (data) => () => data.reverse()],
    [
      'a sort of a buffer that is filled first',
      (data) => {
        const buffer = Int32Array.from(data);
        return () => {
          buffer.set(data);
          buffer.sort();
        };
      },
    ],
    [
      'a table that is filled on first use',
      (data) => {
        const table = Array(100).fill(-1);
        return () => {
          for (const value of data) if (table[value] < 0) table[value] = value * 2;
        };
      },
    ],
    ['a pool that is refilled', (data) => () => (data.length > 0 ? data.pop() : data.push(...shuffled()))],
  ])('is not used up by %s', async (_, make) => {
    expect(await usedUpBy(make)).toBeNull();
  });

  test('is what a benchmark gives when it returns nothing', async () => {
    const benchmark = { fn: (list) => void list.sort(), input: () => [2, 1] };
    expect(await makeFirstCalls(benchmark, undefined, '/side')).toMatchObject({
      outputs: ['[1, 2]', '[1, 2]'],
      usedUp: null,
    });
  });
});
