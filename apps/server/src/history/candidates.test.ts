import { expect, test } from 'vitest';
import { findCandidate } from './candidates.js';

const check = (values, error, rest = {}) =>
  findCandidate({
    levels: values.map((value, position) => [position, value, position === 0 ? 0 : error]),
    settled: { position: 0, level: values[0] },
    anchor: 0,
    dismissed: null,
    least: Math.log(1.02),
    ...rest,
  });

test('a step is nominated from the last point at the old level, and small steps from where they began', () => {
  expect(check([100, 100.4, 99.8, 115], 0.01)).toMatchObject({ from: 2, amount: expect.closeTo(Math.log(1.15)) });
  expect(check([100, 100.5, 101, 101.5], 0)).toBeNull();
  expect(check([100, 100.5, 101, 101.5, 102.1], 0)).toMatchObject({ from: 0 });
  expect(check([0, 0, 24], 0)).toMatchObject({ from: 1 });
});

test('points that each say nothing are nominated together, and only once', () => {
  const wobble = [0, 0.4, -0.3, 0.2, -0.5, 0.1, 0.3, -0.2, -0.1, 0.5, -0.4, 0];
  const values = [...wobble.map((one) => 100 + one), ...wobble.map((one) => 106 + one)];
  expect(check(values.slice(0, 13), 0.08)).toBeNull();
  const suspicion = check(values, 0.08);
  expect(suspicion.from).toBe(11);
  expect(suspicion.checks[0]).toMatchObject({ name: 'anchor', passed: false });
  expect(check(values, 0.08, { dismissed: 20 })).toBeNull();
});

test('after a dismissal, the next push is looked at over the whole range', () => {
  expect(check([100, 100, 115], 0.01, { dismissed: 2 })).toBeNull();
  expect(check([100, 100, 115, 115], 0.01, { dismissed: 2 })).toMatchObject({ from: 0 });
});
