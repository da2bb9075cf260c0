import { expect, test } from 'vitest';
import { cleanLog, diffLogs } from './log-diff.js';

test('a log is filtered, cleaned and sorted, however it was saved', () => {
  const spec = { match: 'load', replace: [{ pattern: '0x(\\w)\\w+', with: '<$1>' }], sort: true };
  expect(cleanLog('\uFEFFload b 0x1f 0x2e\r\nother\r\n\x1b[32mload\x1b[0m a\r\n', spec)).toEqual([
    'load a',
    'load b <1> <2>',
  ]);
});

test('the counts are those of the diff, also where it takes too long to line the logs up', () => {
  const lines = (from) => Array.from({ length: 3000 }, (_, index) => `line ${from + index}`);
  const [base, head] = [0, 100].map((from) => ({ label: String(from), lines: lines(from) }));
  for (const timeout of [60_000, -1]) {
    const { diff, ...counts } = diffLogs(base, head, timeout);
    expect(counts).toEqual({ added: 100, removed: 100, unchanged: 2900 });
    expect(diff).toMatch(/\n-line 99\n.*\n\+line 3099\n/s);
    expect(diff.includes('differ too much')).toBe(timeout < 0);
  }
});
