import { afterEach, expect, test, vi } from 'vitest';
import { progressPrinter } from './progress-line.js';

afterEach(() => void vi.useRealTimers());

function printed(isTTY, waitMs) {
  vi.useFakeTimers();
  let text = '';
  const { print } = progressPrinter({ isTTY, columns: 80, write: (more) => (text += more) });
  const building = { step: 'build', subject: 'main', done: 0, total: 0, secondsLeft: null };
  print(building);
  for (const line of ['', 'first', 'last\x1b[2J']) print({ ...building, output: { command: 'npm ci', line } });
  vi.advanceTimersByTime(waitMs);
  print({ step: 'measure', subject: 'parse', done: 0, total: 2, secondsLeft: null });
  vi.runAllTimers();
  return text;
}

test('a log gets each command, and the last line of one that takes long', () => {
  expect(printed(false, 100)).toBe('Building main\n  $ npm ci\nMeasuring parse (0 of 2 done)\n');
  expect(printed(false, 6000)).toBe('Building main\n  $ npm ci\n    last [2J\nMeasuring parse (0 of 2 done)\n');
});

test('a terminal gets the last line at once, and loses it with the next step', () => {
  expect(printed(true, 100)).toContain('    last [2J\x1b[?7h\r\x1b[KMeasuring');
});

test('a time left that has run out is taken back', () => {
  vi.useFakeTimers();
  const lines = [];
  const { print } = progressPrinter({ write: (line) => lines.push(line) });
  for (const [done, waitMs] of [
    [1, 20_000],
    [2, 60_000],
  ]) {
    print({ step: 'measure', subject: 'parse', done, total: 3, secondsLeft: 30 });
    vi.advanceTimersByTime(waitMs);
  }
  expect(lines.map((line) => /left|longer than expected/.exec(line)[0])).toEqual([
    'left',
    'left',
    'longer than expected',
  ]);
});
