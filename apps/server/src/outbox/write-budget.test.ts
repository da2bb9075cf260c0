import { expect, test } from 'vitest';
import { WriteBudget } from './write-budget.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** The times at which a writer who always has more to write is let through, with an hour's pause in the middle. */
function writeGreedily(budget: WriteBudget, isEdit: boolean): number[] {
  const times = [];
  for (let now = HOUR; now < 6 * HOUR; now += now === 3 * HOUR ? HOUR : 250) {
    while (isEdit ? budget.allowance(now, 0)?.withEdits : budget.allowance(now, 0)) {
      budget.spend(now, isEdit ? 'edit' : 'comment');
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
    expect(budget.allowance(times.at(-1), 0)?.withReplies).toBe(true);
    budget.spend(times.at(-1), 'comment');
  }
});

const KINDS = { withReplies: 'comment', withAcknowledgements: 'reaction', withEdits: 'edit' };

test.each(Object.keys(KINDS))('%s leaves the hour to 300 results', (kind) => {
  const budget = new WriteBudget(80, 500);
  let [now, lesser] = [HOUR, 0];
  for (; now < 1.5 * HOUR; now += 250) {
    for (; budget.allowance(now, 300)?.[kind]; lesser++) budget.spend(now, KINDS[kind]);
  }
  expect(lesser).toBeGreaterThanOrEqual(100);
  for (let owed = 300; owed > 0; now += 250) {
    for (; owed > 0 && budget.allowance(now, owed); owed--) budget.spend(now, 'comment');
  }
  expect(now - 1.5 * HOUR).toBeLessThan(5.1 * MINUTE);
});

test('reactions leave most of the hour to results that nobody has asked for yet', () => {
  const budget = new WriteBudget(80, 500);
  let count = 0;
  for (let now = HOUR; now < 2 * HOUR; now += 250) {
    for (; budget.allowance(now, 0)?.withAcknowledgements; count++) budget.spend(now, 'reaction');
  }
  expect(count).toBe(200);
});

test('a queue of any length leaves something for every kind', () => {
  expect(Object.values(new WriteBudget(80, 500).allowance(HOUR, 10_000))).toEqual([true, true, true]);
});
