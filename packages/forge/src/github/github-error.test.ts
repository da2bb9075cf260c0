import { expect, test } from 'vitest';
import { orNull } from '../common/status-error.js';
import { toGitHubError } from './github-error.js';

const NOW = 1_000_000;
const failure = (status, headers = {}, message = 'No') =>
  toGitHubError(Object.assign(new Error(message), { response: { status, headers } }), 'GET /x', NOW);

test.each([
  [403, { 'retry-after': '7', 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '5000' }, 'No', NOW + 7000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '5000' }, 'No', 5_001_000],
  [403, { 'x-ratelimit-remaining': '9', 'x-ratelimit-reset': '5000' }, 'A secondary rate limit', NOW + 60_000],
  [429, {}, 'No', NOW + 60_000],
  [403, { 'x-ratelimit-remaining': '9', 'x-ratelimit-reset': '5000' }, 'The issue is locked', null],
  [404, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '5000' }, 'No', null],
])('%i with %j and %j may be tried again at %s', (status, headers, message, retryAt) => {
  expect(failure(status, headers, message)).toMatchObject({ retryAt, isTransient: retryAt !== null });
});

test('silence and faults of GitHub may pass', () => {
  expect(toGitHubError(new Error('reset'), 'GET /x', NOW)).toMatchObject({ status: 0, isTransient: true });
  expect(failure(502).isTransient).toBe(true);
});

test('a rate limit is never taken for a thing that is out of reach', async () => {
  expect(await orNull(Promise.reject(failure(403)), 403)).toBeNull();
  await expect(orNull(Promise.reject(failure(403, { 'retry-after': '1' })), 403)).rejects.toThrow('403');
});
