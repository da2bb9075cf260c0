import { expect, test } from 'vitest';
import { Answers, firstAnswerOf } from './answers.js';

const bodyOf = (body: string | number[]): string =>
  firstAnswerOf(200, Buffer.from(body), 80, { work: '/w', scratch: '/s' }).body;

test.each([
  ['{"id":12345678901234567890}', '{"id":12345678901234567891}'],
  ['[1,2]', '[2,1]'],
  ['{"a":"x  y"}', '{"a":"x y"}'],
  [[0xfe], [0xff]],
])('%j is not %j', (one, other) => {
  expect(bodyOf(one)).not.toBe(bodyOf(other));
});

test('a status that differs is a difference', () => {
  const answers = new Answers();
  for (const _ of [1, 2, 3]) {
    answers.add('base', { status: 200, body: '' });
    answers.add('head', { status: 302, body: '' });
  }
  expect(answers.difference({ base: { label: 'main' }, head: { label: 'PR' } })).toMatch(/200 on main, but 302 on PR/);
});
