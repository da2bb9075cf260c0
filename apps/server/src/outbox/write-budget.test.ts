import { expect, test } from 'vitest';
import { WriteBudget } from './write-budget.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** The times at which a writer who always has more to write is let through, with an hour's pause in the middle. */
function writeGreedily(budget: WriteBudget, isEdit: boolean): number[] {
  const times = [];
  for (let now = HOUR; now < 6 * HOUR; now += now === 3 * HOUR ? HOUR : 250) {
    while (isEdit ? budget.allowsEdit(now) : budget.allowsWrite(now)) {
      budget.spend(now, { isEdit });
      times.push(now);
    }
  }
  return times;
}

const mostWithin = (times, windowMs) =>
  Math.max(...times.map((start) => times.filter((time) => time >= start && time < start + windowMs).length));

test("no minute and no hour holds more writes than GitHub's limits, and most of them are used", () => {
  const times = writeGreedily(new WriteBudget(80, 500), false);
  expect(mostWithin(times, MINUTE)).toSatisfy((count) => count <= 80 && count > 70);
  expect(mostWithin(times, HOUR)).toSatisfy((count) => count <= 500 && count > 490);
});

test('after a quiet time, a reaction and its reply need not wait', () => {
  expect(writeGreedily(new WriteBudget(80, 500), false).slice(0, 10)).toEqual(Array(10).fill(HOUR));
});

test('endless edits leave room for a burst of replies', () => {
  const budget = new WriteBudget(80, 500);
  const times = writeGreedily(budget, true);
  expect(mostWithin(times, HOUR)).toBeLessThanOrEqual(250);
  for (let reply = 0; reply < 10; reply++) {
    expect(budget.allowsWrite(times.at(-1))).toBe(true);
    budget.spend(times.at(-1), { isEdit: false });
  }
});
