import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { openWebhook } from './index.js';

const sign = (body: Buffer) => `sha256=${createHmac('sha256', 'secret').update(body).digest('hex')}`;

test("GitHub's published signature is accepted, though its body is no JSON", async () => {
  const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
  const open = (text) => openWebhook(Buffer.from(text), signature, ["It's a Secret to Everybody"]);
  expect(await open('Hello, World!')).toEqual({ kind: 'malformed' });
  expect(await open('Hello, World?')).toEqual({ kind: 'unsigned' });
});

test('the signature is of the bytes, not of the text that they decode to', async () => {
  const signed = Buffer.from('{"a":"\ufffd"}');
  const lookalikes = [Buffer.from('{"a":"\xff"}', 'latin1'), Buffer.concat([Buffer.from('\ufeff'), signed])];
  expect(await openWebhook(signed, sign(signed), ['secret'])).toEqual({ kind: 'payload', json: '{"a":"\ufffd"}' });
  for (const body of lookalikes)
    expect(await openWebhook(body, sign(signed), ['secret'])).toEqual({ kind: 'unsigned' });
});

test.each(['null', '[]', 'payload=%7B', 'other=%7B%7D'])('%s is no payload', async (text) => {
  const body = Buffer.from(text);
  expect(await openWebhook(body, sign(body), ['secret'])).toEqual({ kind: 'malformed' });
});
