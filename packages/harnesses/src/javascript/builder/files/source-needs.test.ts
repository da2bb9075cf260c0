import { expect, test } from 'vitest';
import { summarise } from './config-summary.js';
import { needInSource, runsOf } from './source-needs.js';

const modulesOf = (code) => [{ code, imports: [] }];

test.each([
  ["import { bench, expect } from 'vitest';\nexpect(1).toBe(1);", "it uses vitest's expect"],
  ['vi.useFakeTimers();', "it uses vitest's vi"],
  ["import { bench, expect } from 'vitest';", null],
  ["import assert from 'node:assert';\nassert.ok(1);", null],
  ['const { inject } = container;\ninject(a); parser.expect(b);', null],
  ['setup(task) { task.opts.beforeEach = reset; }', 'it has hooks around each call'],
  ["import.meta.glob('./*.json');", 'it uses import.meta.glob'],
])('%j needs %s', (code, need) => {
  expect(needInSource(code, modulesOf(code))).toBe(need);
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
    {
      plugins: [false, [], { name: 'codspeed:vitest' }],
      define: {},
      esbuild: { target: 'es2022' },
      test: { setupFiles: [] },
    },
    [],
  ],
  [
    async () => ({ plugins: [Promise.resolve([{ name: 'vue' }])], test: { environment: 'jsdom' } }),
    ['plugins', 'the environment jsdom'],
  ],
  [{ define: { A: 1 }, test: { alias: [{}], browser: { enabled: false } } }, ['aliases', 'defined constants']],
])('a configuration needs only what it sets', async (config, needs) => {
  expect((await summarise(config)).needs).toEqual(needs);
});
