import { expect, test } from 'vitest';
import { Outputs } from './outputs.js';

function launch(valuesOf) {
  const outputs = new Outputs();
  let launches = 0;
  for (; outputs.isOpen(); launches++)
    for (const [role, value] of Object.entries(valuesOf(launches))) outputs.add(role, value);
  return { launches, difference: outputs.difference };
}

test.each([
  ['equal values need one launch', () => ({ base: 1, head: 1 }), 1, null],
  ['a difference is confirmed', () => ({ base: 1, head: null }), 6, { base: 1, head: null }],
  ['a value that varies raises nothing', (count) => ({ base: 1, head: count < 4 ? 2 : 3 }), 5, null],
])('%s', (_, valuesOf, launches, difference) => {
  expect(launch(valuesOf)).toEqual({ launches, difference });
});
