import { expect, test } from 'vitest';
import { extractListing } from './listing.js';

const listed = (signature, tier, code) => `; Assembly listing for method ${signature} (${tier})\n\n       ${code}\n\n`;
const OUTPUT = [
  listed('Bench:Run():int:this', 'Tier0', 'call     [Lib:Cold():int]'),
  listed('Bench:RunAll():int:this', 'Tier1', 'ret'),
  listed('Lib:Cold():int', 'Tier0', 'ret'),
  listed('Lib:Outer(int[]):int', 'Tier1', 'tail.jmp [Lib:Inner():int]'),
  listed('Lib:Inner():int', 'Tier1', 'ret'),
  listed('Bench:Run():int:this', 'Tier1', 'call     [Lib:Outer(int[]):int]'),
  listed('Bench+<Run>d__2:MoveNext():this', 'Tier1', 'ret'),
].join('');

const methods = (more) =>
  [
    ...extractListing(OUTPUT, { type: 'Bench', method: 'Run', depth: 1, filters: [], ...more }).matchAll(
      /method (.*)/g,
    ),
  ].map(([, heading]) => heading);

test('the last tier of the benchmark is listed, with its callees to the depth', () => {
  const own = ['Bench+<Run>d__2:MoveNext():this (Tier1)', 'Bench:Run():int:this (Tier1)'];
  expect(methods({ depth: 0 })).toEqual(own);
  expect(methods({ depth: 1 })).toEqual([...own, 'Lib:Outer(int[]):int (Tier1)']);
  expect(methods({ depth: 1e9 })).toEqual([...own, 'Lib:Outer(int[]):int (Tier1)', 'Lib:Inner():int (Tier1)']);
});

test('filters choose the methods instead', () => {
  expect(methods({ filters: ['lib.in*'] })).toEqual(['Lib:Inner():int (Tier1)']);
});
