import { expect, test } from 'vitest';
import { isPublicAddress } from './public-address.js';

const NAMES = { 'bench.example.com': ['10.0.0.5', '93.184.215.14'], 'inside.example.com': ['10.0.0.5', 'fd00::5'] };
const resolve = async (host) => NAMES[host].map((address) => ({ address }));

test.each([
  [null, false],
  ['http://127.0.0.1:3000', false],
  ['http://[::1]:3000', false],
  ['https://192.168.1.4/bot', false],
  ['https://100.64.0.1', false],
  ['http://localhost:3000', false],
  ['http://bench', false],
  ['https://Bench.Internal.', false],
  ['https://inside.example.com', false],
  ['https://93.184.215.14', true],
  ['https://bench.example.com', true],
  ['https://unresolved.example.com', true],
])('%s is public: %s', async (url, expected) => {
  expect(await isPublicAddress(url, resolve)).toBe(expected);
});
