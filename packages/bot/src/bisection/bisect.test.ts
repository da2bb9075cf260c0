import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bisect } from './bisect.js';

const LEAST = Math.log(1.02);
const runs = { seed: 7, numRuns: 200 };

/** Plays a bisection to its end. `steps` holds each commit's own change, and `misread` may spoil a reading. */
function play(last, steps, { broken = [], error = 0, misread = () => 0, budget = 40 } = {}) {
  const made = [];
  for (;;) {
    const evidence = (base, head) =>
      made.filter((one) => one.base === base && one.head === head).map((one) => one.effect);
    const progress = bisect({ last, least: LEAST, evidence, mayProbe: made.length < budget });
    if (progress.kind !== 'measure')
      return { ...progress, made, spans: progress.causes?.map(({ base, head, doubt }) => [base, head, doubt]) };
    const { base, head, attempt } = progress;
    if (evidence(base, head).length !== attempt || made.length > budget + 2 * last)
      throw new Error('It goes in circles.');
    let amount = misread(made.length, base, head);
    for (let commit = base + 1; commit <= head; commit++) amount += steps[commit] ?? 0;
    const width = typeof error === 'function' ? error(base, head) : error;
    const verdict =
      Math.abs(amount) - width > 0.001 ? 'changed' : Math.abs(amount) + width <= 0.03 ? 'same' : 'unclear';
    made.push({
      base,
      head,
      effect: broken.includes(head) || broken.includes(base) ? 'failed' : { verdict, amount, error: width },
    });
  }
}

const range = fc
  .integer({ min: 3, max: 300 })
  .chain((last) =>
    fc.tuple(fc.constant(last), fc.uniqueArray(fc.integer({ min: 1, max: last }), { minLength: 2, maxLength: 2 })),
  );
const size = fc.double({ min: 0.08, max: 1, noNaN: true });
const noise = fc.array(fc.double({ min: -0.004, max: 0.004, noNaN: true }), { minLength: 50, maxLength: 50 });

test('one culprit is found through noise, and measured against its parent, in log2 + 2 comparisons', () => {
  const property = fc.property(range, size, fc.boolean(), noise, ([last, [culprit]], amount, isUp, errors) => {
    const { spans, made } = play(
      last,
      { [culprit]: isUp ? amount : -amount },
      { error: 0.015, misread: (n) => errors[n] },
    );
    expect(spans).toEqual([[culprit - 1, culprit, null]]);
    expect(made).toContainEqual(expect.objectContaining({ base: culprit - 1, head: culprit }));
    expect(made.length).toBeLessThanOrEqual(Math.ceil(Math.log2(last)) + 2);
  });
  fc.assert(property, runs);
});

test('two culprits are both found, also where one partly hides the other', () => {
  const property = fc.property(
    range,
    size,
    fc.constantFrom(0.4, 1, 3, -0.5),
    noise,
    ([last, pair], amount, factor, errors) => {
      const steps = { [pair[0]]: 2 * amount, [pair[1]]: 2 * amount * factor };
      const { spans } = play(last, steps, { error: 0.01, misread: (n) => errors[n] });
      expect(spans).toEqual(pair.toSorted((a, b) => a - b).map((commit) => [commit - 1, commit, null]));
    },
  );
  fc.assert(property, runs);
});

test("commits that don't build are skipped, and the range is as narrow as they allow", () => {
  const property = fc.property(range, fc.array(fc.nat(), { maxLength: 12 }), ([last, [culprit]], picks) => {
    const broken = picks.map((pick) => 1 + (pick % (last - 1)));
    let [base, head] = [culprit - 1, culprit];
    while (broken.includes(base)) base--;
    while (broken.includes(head)) head++;
    expect(play(last, { [culprit]: 0.14 }, { broken }).spans).toEqual([
      [base, head, head - base > 1 ? 'unbuildable' : null],
    ]);
  });
  fc.assert(property, runs);
});

test('of 16 commits with one that is broken, any culprit takes at most 8 comparisons', () => {
  for (let culprit = 1; culprit <= 16; culprit++) {
    for (let broken = 1; broken < 16; broken++) {
      expect(play(16, { [culprit]: 0.14 }, { broken: [broken] }).made.length).toBeLessThanOrEqual(8);
    }
  }
});

test('one false reading never has an innocent commit named', () => {
  const property = fc.property(
    range,
    fc.integer({ min: 1, max: 6 }),
    fc.constantFrom(0.14, -0.14),
    ([last, [culprit]], spoilt, lie) => {
      // A reading of two neighbours is the proof itself, which no later step can question.
      const misread = (n, base, head) => (n === spoilt && head - base > 1 ? lie : 0);
      const { causes } = play(last, { [culprit]: 0.14 }, { error: 0.01, misread });
      expect(causes.filter(({ doubt, head }) => doubt === null && head !== culprit)).toEqual([]);
      expect(causes.some(({ base, head }) => base < culprit && culprit <= head)).toBe(true);
    },
  );
  fc.assert(property, runs);
});

test('where it stops short, it gives the narrowest range and the reason', () => {
  const slope = Object.fromEntries(Array.from({ length: 16 }, (_, index) => [17 + index, 0.006]));
  expect(play(32, slope).spans).toEqual([[16, 32, 'gradual']]);
  expect(play(32, { 21: 0.14 }, { error: (base, head) => (head - base < 8 ? 0.3 : 0.01) }).spans).toEqual([
    [16, 24, 'noisy'],
  ]);
  expect(play(32, { 21: 0.14 }, { budget: 3 }).spans).toEqual([[16, 24, 'limit']]);
});

test('a range is not searched unless a fresh run confirms it', () => {
  expect(play(8, { 3: 0.01 })).toMatchObject({ kind: 'unconfirmed', made: { length: 1 } });
  expect(play(8, { 3: 0.1 }, { error: 0.2 })).toMatchObject({ kind: 'unconfirmed', made: { length: 2 } });
  expect(play(8, { 3: 0.1 }, { broken: [0] }).kind).toBe('failed');
});
