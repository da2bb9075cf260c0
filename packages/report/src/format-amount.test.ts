import { expect, test } from 'vitest';
import { counted, unpaired } from '../samples/reports.js';
import { formatAmount, scaleFor } from './format-amount.js';

test.each([
  [unpaired('a', 900, 1200, 'worse'), '900 ns', '1,200 ns'],
  [unpaired('a', 1437, 1071, 'better'), '1.44 µs', '1.07 µs'],
  [unpaired('a', 2e9, 61e9, 'worse'), '2.00 s', '61.00 s'],
  [unpaired('a', -0.001, 0.002, 'same'), '0.00 ns', '0.00 ns'],
  [unpaired('a', 99.6, 100.2, 'worse'), '99.6 ns', '100.2 ns'],
  [unpaired('a', 100.6, 101.4, 'worse'), '100.6 ns', '101.4 ns'],
  [counted('a', 'allocated', 0, 24), '0 B', '24 B'],
  [counted('a', 'allocated', 204_800, 204_824), '200.00 KiB', '200.02 KiB'],
])('both sides share a unit, and differ where there is a change: %#', (result, base, head) => {
  const scale = scaleFor([result]);
  expect([formatAmount(result.base, scale), formatAmount(result.head, scale)]).toEqual([base, head]);
});
