import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CorePool } from './core-pool.js';

test('no core serves two at once, the earliest goes first, and one that fails gives its core back', async () => {
  const pool = new CorePool([4, 5]);
  const [busy, order] = [new Set(), []];
  const work = (rank) =>
    pool.use(rank, async (core) => {
      expect(busy.has(core)).toBe(false);
      busy.add(core);
      order.push(rank);
      await sleep(5);
      busy.delete(core);
      if (rank === 9) throw new Error('broken');
    });
  const all = Promise.allSettled([9, 8, 3, 1, 2].map(work));
  await pool.spare();
  expect(order).toEqual([9, 8, 1, 2, 3]);
  expect((await all).map(({ status }) => status)).toEqual(['rejected', ...Array(4).fill('fulfilled')]);
});
