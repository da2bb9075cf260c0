import { expect, test } from 'vitest';
import { webUrlOf } from './sign-in.js';

test.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com/', 'https://acme.ghe.com'],
  ['https://git.acme.example/api/v3', 'https://git.acme.example'],
  ['https://api.acme.example/api/v3', 'https://api.acme.example'],
])('people of %s sign in at %s', (api, web) => {
  expect(webUrlOf(api)).toBe(web);
});
