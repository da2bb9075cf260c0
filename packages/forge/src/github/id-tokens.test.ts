import { expect, test } from 'vitest';
import { issuerOf } from './id-tokens.js';

test.each([
  ['https://api.github.com', 'https://token.actions.githubusercontent.com'],
  ['https://api.acme.ghe.com', 'https://token.actions.acme.ghe.com'],
  ['https://github.acme.example/api/v3', 'https://github.acme.example/_services/token'],
])('the tokens of %s are issued by %s', (apiUrl, issuer) => {
  expect(issuerOf(apiUrl)).toBe(issuer);
});
