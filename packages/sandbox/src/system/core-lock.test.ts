import { expect, test } from 'vitest';
import { lockCores } from './core-lock.js';

test('a job waits while another holds any of its cores', async () => {
  // Numbers that no real core has, so that no real job is held up.
  const [a, b, c] = [1, 2, 3].map((offset) => process.pid * 10_000 + offset);
  const { signal } = new AbortController();
  const events = [];
  const release = await lockCores([a, b], signal, () => events.push('first waits'));
  const second = await lockCores([c, b], signal, () => {
    events.push('second waits');
    release();
  });
  second();
  expect(events).toEqual(['second waits']);
});
