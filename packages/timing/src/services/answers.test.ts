import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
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

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['gzip', Buffer.from],
])('a body in %s is compared by its content', (encoding, pack) => {
  const sent = pack('{ "b": 2, "a": 1 }');
  const answer = firstAnswerOf(200, sent, 80, { work: '/w', scratch: '/s' }, encoding);
  expect(answer).toMatchObject({ body: '{"a":1,"b":2}', bytes: sent.length });
});
