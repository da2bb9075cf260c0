import { expect, test } from 'vitest';
import { formatDuration } from './index.js';

test.each([
  [-1, '0 s'],
  [42.4, '42 s'],
  [59.6, '1 min'],
  [185, '3 min 5 s'],
  [7190, '2 h'],
  [4320, '1 h 12 min'],
  [86_399, '1 d'],
  [30 * 86_400 + 7200, '30 d 2 h'],
])('%d seconds are %s', (seconds, expected) => {
  expect(formatDuration(seconds)).toBe(expected);
});
