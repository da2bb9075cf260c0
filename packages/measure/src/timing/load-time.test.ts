import { expect, test } from 'vitest';
import { warningsOnLoadTime } from './load-time.js';

/** Each side is the milliseconds of its load and of its first call. */
function warningsOf(base, head, verdict = 'better') {
  const track = ([load, call], noise) => ({ loadNs: load * 1e6 + noise, warmUp: [{ costNs: call * 1e6 }] });
  const pairs = [-2, 1, 0, 2, -1, 0].map((noise) => [track(base, 0), track(head, noise * 1e4)]);
  return warningsOnLoadTime({ verdict, difference: -40e6 }, pairs);
}

test("one call's work, done while loading instead, is named", () => {
  expect(warningsOf([20, 40], [60, 0])).toEqual([expect.stringContaining('loading and the set-up take 40 ms longer')]);
});

test('a table that is made on first use is named', () => {
  expect(warningsOf([20, 40], [20, 440])).toEqual([expect.stringMatching(/first call take 400 ms longer.* 10 calls/)]);
});

test('a pure gain has no remark, nor has a row that is no gain', () => {
  expect(warningsOf([20, 40], [20, 0])).toEqual([]);
  expect(warningsOf([20, 40], [60, 40], 'same')).toEqual([]);
});
