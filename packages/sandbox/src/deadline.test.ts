import { expect, test } from 'vitest';
import { collectGarbage } from '../../../test/support/collect-garbage.js';
import { Deadline } from './deadline.js';

test("a step's time limit outlasts a collection of garbage", async () => {
  const signal = new Deadline(600, Date.now(), new AbortController().signal).signalWithin(1);
  await collectGarbage();
  await expect.poll(() => signal.reason?.name, { timeout: 10_000 }).toBe('TimeoutError');
});
