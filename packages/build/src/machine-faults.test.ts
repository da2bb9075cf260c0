import { expect, test } from 'vitest';
import { isRejection } from './machine-faults.js';

const failure = (excerpt, more = {}) => ({
  step: 'build',
  cause: 'error',
  message: 'The build exited with status 1.',
  excerpt,
  ...more,
});

test.each([
  'npm error signal SIGKILL',
  'g++: fatal error: Killed signal terminated program cc1plus',
  'make: *** [Makefile:2: all] Error 137',
  'error MSB6006: "csc.dll" exited with code 137.',
  "process didn't exit successfully: `rustc` (signal: 9, SIGKILL: kill)",
  'go build m: compile: signal: killed',
  'Error: ENOSPC: no space left on device, write',
  'npm error code ECONNRESET',
])("%s is not the code's doing", (excerpt) => {
  expect(isRejection(failure(excerpt))).toBe(false);
});

test('only an error of its own is a rejection', () => {
  expect(isRejection(failure("a.ts(137,1): error TS2304: Cannot find name 'Killed'."))).toBe(true);
  expect(
    [{ step: 'fetch' }, { cause: 'time' }, { cause: 'memory' }].map((more) => isRejection(failure('', more))),
  ).not.toContain(true);
});
