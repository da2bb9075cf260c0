import { expect, test } from 'vitest';
import { installationOf, isBeforeDeadline, newMachineName } from './machine-name.js';

const [INSTALLATION, DAY] = ['perfbot-0123456789', 86_400_000];

test('a name tells its installation, and its deadline to the minute but never too early', () => {
  const deadline = Date.UTC(2040, 0, 1, 0, 0, 30);
  const name = newMachineName(INSTALLATION, deadline);
  expect([name, installationOf(name)]).toEqual([expect.stringMatching(/^[a-z\d-]{29}$/), INSTALLATION]);
  const times = [deadline - 2 * DAY, deadline - DAY, deadline, deadline + 60_000];
  expect(times.map((now) => isBeforeDeadline(name, now))).toEqual([false, true, true, false]);
  expect(isBeforeDeadline(`${INSTALLATION}-stray`, deadline)).toBe(false);
});
