import { expect, test } from 'vitest';
import { warningsOnLoadTime } from './load-time.js';

/** Each side is the milliseconds of its load and of its first call. */
function warningsOf(base, head, verdict = 'better') {
  const samples = (role, [load, call], noise) => ({
    role,
    loadNs: load * 1e6 + noise,
    warmUp: [{ costNs: call * 1e6 }],
  });
  const pairs = [-2, 1, 0, 2, -1, 0].map((noise) => [samples('base', base, 0), samples('head', head, noise * 1e4)]);
  return warningsOnLoadTime({ verdict, base: 40e6, head: 0, difference: -40e6 }, pairs);
}

test("one call's work, done while loading instead, is named", () => {
  expect(warningsOf([20, 40], [60, 0])).toEqual([expect.stringContaining('loading and the set-up take 40 ms longer')]);
});

test('a table that is made on first use is named', () => {
  expect(warningsOf([20, 40], [20, 440])).toEqual([expect.stringMatching(/first call take 400 ms longer.* 10 calls/)]);
});

test('work that only the first call still does is named, unless compiling could explain it', () => {
  expect(warningsOf([20, 40], [20, 40])).toEqual([expect.stringContaining('the first call is no faster')]);
  expect(warningsOf([20, 200], [20, 170])).toEqual([]);
});

test('a pure gain has no remark, nor has a row that is no gain', () => {
  expect(warningsOf([20, 40], [20, 0])).toEqual([]);
  expect(warningsOf([20, 40], [60, 40], 'same')).toEqual([]);
});
