import { expect, test } from 'vitest';
import { describeDifference } from './output-difference.js';

const SIDES = { base: { label: 'base' }, head: { label: 'head' } };

test.each([
  ['a\n42\n', 'a\n7\n', 'Line 2 of its output has "42" on base, but "7" on head.'],
  ['a\nb\n', 'a\n', '"b" on base, but nothing on head'],
  ['42\n', '42', String.raw`"42\n" on base, but "42" on head`],
  ['42\n', '42\r\n', String.raw`"42" on base, but "42\r" on head`],
  ['\0', '\u0001', String.raw`"\u0000" on base, but "\u0001" on head`],
])('the difference between %j and %j can be seen', (base, head, words) => {
  expect(describeDifference({ base, head }, SIDES)).toContain(words);
});
