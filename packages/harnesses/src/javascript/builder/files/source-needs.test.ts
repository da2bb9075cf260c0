import { expect, test } from 'vitest';
import { needInCode, runsOf, usesWorker } from './source-needs.js';
import { benchCallsFor, callsIn } from './vitest/find-starts.js';

const modulesOf = (code) => [{ code, imports: [] }];

test.each([
  ["import { bench, expect as check } from 'vitest';\ncheck(1).toBe(1);", true, null],
  ['vi.useFakeTimers();', true, null],
  ["import * as all from 'vitest';", true, null],
  ["import assert from 'node:assert';\nassert.ok(1);", false, null],
  ['const inject = container;\ninject(a); parser.expect(b);', false, null],
  ["vi.mock('./x');", true, 'it uses vi.mock'],
  ['vi.mocked(a);', true, null],
])('%j uses the real vitest: %s, and needs %s', (code, uses, need) => {
  expect([usesWorker([code]), needInCode([code])]).toEqual([uses, need]);
});

test.each([
  ['bench(a); task.run();', 'never'],
  ['await run({ colors: false });', 'once'],
  ['await run();\nawait run();', 'unknown'],
  ['for (const a of b) await run();', 'unknown'],
])('%j calls run %s', (code, runs) => {
  expect(runsOf(modulesOf(code))).toBe(runs);
});

test.each([
  [
    'tsc && cross-env NODE_ENV=production A=$B vitest bench -c "a b.ts" | tee log',
    [[['bench', '-c', 'a b.ts'], { NODE_ENV: 'production' }]],
  ],
  ['node --expose-gc node_modules/vitest/vitest.mjs bench', [[['bench'], {}]]],
  ['cd packages/a && vitest bench', []],
  ['eslint vitest.config.ts', []],
])('the calls of vitest in %j', (script, calls) => {
  expect(callsIn(script).map(({ words, env }) => [words, env])).toEqual(calls);
});

test('a script that names files counts only for those, and before the others', () => {
  const scripts = ['vitest run', 'vitest bench --run', 'vitest bench b/ --dom', 'vitest bench --run ./a/ -c a.ts'];
  expect(benchCallsFor('a/x.bench.ts', scripts.flatMap(callsIn)).map(({ words }) => words.join(' '))).toEqual([
    'bench -c a.ts',
    'bench',
  ]);
});
