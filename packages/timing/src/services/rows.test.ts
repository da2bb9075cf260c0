import { expect, test } from 'vitest';
import { emptyResult } from '../slices/judge.js';
import { withLoadWarnings } from './rows.js';

const SIDES = { base: { label: 'main' }, head: { label: 'PR' } };

function amended(verdict: string, base: object, head: object, metric = 'time') {
  const pair = { base: { requests: 500, ...base }, head: { requests: 500, ...head } };
  return withLoadWarnings({ ...emptyResult('a', verdict), metric, base: 1, head: 1 }, { rate: 9 }, [pair, pair], SIDES);
}
const BOUND = { isGeneratorBound: true };

test.each([
  ['same', BOUND, BOUND, 'inconclusive'],
  ['worse', BOUND, BOUND, 'inconclusive'],
  ['worse', {}, BOUND, 'inconclusive'],
  ['worse', BOUND, {}, 'worse'],
  ['better', {}, BOUND, 'better'],
])('%s, with a base of %j and a head of %j, is %s', (verdict, base, head, expected) => {
  expect(amended(verdict, base, head)).toMatchObject({
    verdict: expected,
    warnings: [expect.stringContaining('bottleneck')],
  });
});

test("the server's CPU time doesn't depend on the generator", () => {
  expect(amended('same', BOUND, BOUND, 'cpu')).toMatchObject({ verdict: 'same', warnings: [] });
});

test('a side that falls behind the rate is named', () => {
  expect(amended('worse', {}, { isBehind: true }).warnings).toEqual([expect.stringMatching(/^PR fell .* rate of 9/)]);
});

test('more memory is no change on a side that answered many more requests', () => {
  const verdicts = ['worse', 'better'].map((verdict) => amended(verdict, {}, { requests: 5000 }, 'memory').verdict);
  expect(verdicts).toEqual(['inconclusive', 'better']);
  expect(amended('worse', {}, {}, 'memory').verdict).toBe('worse');
});

test('times that were cut short show only that their side is the worse one', () => {
  const behind = { isBehind: true };
  const rows = [amended('worse', {}, behind), amended('better', {}, behind), amended('same', behind, behind)];
  expect(rows.map(({ verdict }) => verdict)).toEqual(['worse', 'inconclusive', 'inconclusive']);
  expect(amended('worse', behind, behind, 'throughput').verdict).toBe('worse');
});
