import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { openWebhook } from './webhook.js';

const open = (body, signature, secrets) =>
  openWebhook(body, { 'x-hub-signature-256': signature, 'x-github-delivery': 'one', 'x-github-event': 'one' }, secrets);
const sign = (body: Buffer) => `sha256=${createHmac('sha256', 'secret').update(body).digest('hex')}`;

test("GitHub's published signature is accepted, though its body is no JSON", () => {
  const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
  const published = (text) => open(Buffer.from(text), signature, ["It's a Secret to Everybody"]);
  expect(published('Hello, World!')).toMatchObject({ refusal: 'malformed' });
  expect(published('Hello, World?')).toMatchObject({ refusal: 'unsigned' });
});

test('the signature is of the bytes, not of the text that they decode to', () => {
  const signed = Buffer.from('{"a":"\ufffd"}');
  const lookalikes = [Buffer.from('{"a":"\xff"}', 'latin1'), Buffer.concat([Buffer.from('\ufeff'), signed])];
  expect(open(signed, sign(signed), ['secret'])).toMatchObject({ payload: '{"a":"\ufffd"}' });
  for (const body of lookalikes) expect(open(body, sign(signed), ['secret'])).toMatchObject({ refusal: 'unsigned' });
});

test.each(['null', '[]', 'payload=%7B', 'other=%7B%7D'])('%s is no payload', (text) => {
  const body = Buffer.from(text);
  expect(open(body, sign(body), ['secret'])).toMatchObject({ refusal: 'malformed' });
});
