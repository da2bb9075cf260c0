import { STANDARD_RULE } from '@perfbot/stats';
import { expect, test } from 'vitest';
import { isDecided, judgeSeries } from './judge-series.js';

const STEP = 15_625_000;

test.each([
  [0, 0, 'inconclusive'],
  [2, 2, 'inconclusive'],
  [2, 3, 'inconclusive'],
  [2, 8, 'worse'],
  [500, 500, 'same'],
])('CPU time of %i steps against %i is %s, and more rounds would tell no more', (base, head, verdict) => {
  const series = { metric: 'cpu', unit: 'ns', direction: 'smaller', isExact: false, warnings: [], resolution: 0 };
  const row = judgeSeries(
    'a',
    { ...series, base: Array(30).fill(base * STEP), head: Array(30).fill(head * STEP) },
    { rule: STANDARD_RULE, errorRate: 0.01, isPeakMemory: false, stepNs: STEP },
  );
  expect([row.verdict, isDecided(row)]).toEqual([verdict, true]);
});
