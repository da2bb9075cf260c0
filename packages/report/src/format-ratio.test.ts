import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatRatio } from './format-ratio.js';

const standard = { confidence: 0.95, changeBound: 0.01, sameBound: 0.03 };
const precise = { confidence: 0.95, changeBound: 0.005, sameBound: 0.015 };

function judge([low, high]: number[], { changeBound, sameBound }) {
  if (low > 1 + changeBound) return 'worse';
  if (high < 1 / (1 + changeBound)) return 'better';
  return low >= 1 / (1 + sameBound) && high <= 1 + sameBound ? 'same' : 'inconclusive';
}

test.each([
  [0.745, [0.704, 0.788], '0.74', '0.70–0.79'],
  [1.02, [1.013, 1.027], '1.020', '1.013–1.027'],
  [1.01, [0.99, 1.032], '1.010', '0.990–1.032'],
  [1.02, [1.0100001, 1.04], '1.0200', '1.0101–1.0400'],
  [0.0021, [0.002, 0.0023], '0.0021', '0.0020–0.0023'],
  [250.4, [240.1, 260.9], '250', '240–261'],
  [1.5, [1.5, 1.5], '1.50', null],
])('%d in %j', (value, ends, ratio, interval) => {
  expect(formatRatio(value, ends, standard)).toEqual({ ratio, interval });
});

test.each([standard, precise])('a rounded interval holds its ratio and earns the same verdict under %j', (rule) => {
  const bounds = [1 + rule.changeBound, 1 + rule.sameBound].flatMap((bound) => [bound, 1 / bound]);
  const nearBound = fc
    .tuple(fc.constantFrom(...bounds), fc.integer({ min: -99, max: 99 }), fc.integer({ min: 3, max: 9 }))
    .map(([bound, steps, exponent]) => bound + steps * 10 ** -exponent);
  fc.assert(
    fc.property(nearBound, nearBound, nearBound, (...values) => {
      const [low, ratio, high] = values.sort((a, b) => a - b);
      fc.pre(low < high && !values.some((value) => bounds.includes(value)));
      const shown = formatRatio(ratio, [low, high], rule);
      const ends = shown.interval.split('–').map(Number);
      expect(judge(ends, rule)).toBe(judge([low, high], rule));
      expect(Number(shown.ratio)).toBeGreaterThanOrEqual(ends[0]);
      expect(Number(shown.ratio)).toBeLessThanOrEqual(ends[1]);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
