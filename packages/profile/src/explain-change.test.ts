import { expect, test } from 'vitest';
import { wholeOf } from './changes.js';
import { explainChange } from './explain-change.js';

/** A launch is the nanoseconds of each stack, written with spaces. */
const launchOf = (times) => ({
  samples: 800,
  stacks: Object.entries(times).map(([stack, ns]) => ({
    ns,
    frames: `bench ${stack}`.split(' ').map((name) => ({ name, file: '' })),
  })),
});

function explain(before, after, { isConfirmed = true, profiledShare = 1 } = {}) {
  const [base, head] = [before.map(launchOf), after.map(launchOf)];
  const ns = wholeOf(head) - wholeOf(base);
  const uncertainty = { scale: [0.9, 1.1], changeBound: 0.01, confirmedNs: isConfirmed ? ns : null };
  const { functions, notes } = explainChange(base, head, uncertainty, ns * profiledShare);
  return { names: functions.map(({ name }) => name), notes };
}

const QUICK = [{ work: 100 }, { work: 100 }];

test('a change of 16 times is named although one launch inlined its function and another did not', () => {
  const slow = [{ work: 1600 }, { work: 200, 'work inner': 1400 }];
  expect(explain(QUICK, slow)).toEqual({ names: ['work', 'inner'], notes: [] });
  expect(explain(slow, QUICK)).toEqual({ names: ['work', 'inner'], notes: [] });
});

test('a function that shows the change in every launch is named, and a steady one that wavers is not', () => {
  const slow = [
    { work: 80, added: 120 },
    { work: 120, added: 80 },
  ];
  expect(explain(QUICK, slow).names).toEqual(['added']);
  expect(explain(QUICK, slow, { isConfirmed: false }).names).toEqual([]);
});

test('a change that is spread thinly is put down to the innermost caller that holds it', () => {
  const slow = {
    work: 100,
    ...Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`work parse rule${at}`, 0.5])),
  };
  expect(explain(QUICK, [slow, slow])).toEqual({
    names: [],
    notes: [expect.stringContaining('is in parse and what it calls')],
  });
});

test('no function is blamed for a change that the profiled launches did not show', () => {
  const scaled = (ns) => [0, 1].map(() => ({ one: ns, other: ns }));
  expect(explain(scaled(100), scaled(1600), { profiledShare: 0.01 })).toEqual({
    names: [],
    notes: [expect.stringContaining('took about as long')],
  });
});
