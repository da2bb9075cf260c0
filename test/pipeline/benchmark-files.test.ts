import { execSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@perfbot/formats';
import { expect, test } from 'vitest';
import { BIN, commandEnvironment } from '../support/command.js';
import { workModule } from '../support/sample-library.js';
import { cleanEnv, compile, installVitest, launch, VITEST } from './file-scene.js';
import { repository, scratch, writeFiles } from './scene.js';

const folderWith = (files) => realpathSync(writeFiles(scratch(), files));

const VITEST_FILE = `import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, bench, describe, test } from 'vitest';
import { late } from 'legacy';
import { Counter, sort } from '../src/sort';
import { sort as other } from '../src/other.js';

const brief = { time: 0, iterations: 1, warmupTime: 0, warmupIterations: 0 };
const say = (text: string) => console.log('>', text);
beforeAll(() => { say('beforeAll'); return () => say('clean-up'); });
afterAll(() => say('afterAll'));
beforeEach(() => say('beforeEach'));
test('a test', () => say('test'));

describe('outer', async () => {
  await new Promise((resolve) => setTimeout(resolve, 1));
  beforeAll(() => say('inner beforeAll'));
  describe.each([[1, 'a'], [2, 'b']])('each %i %s %#', (size) => bench('size ' + size, () => {}, brief));
  describe.for([{ kind: 'x' }])('for $kind', ({ kind }) => bench(kind, () => {}, brief));
  describe.each\`
    a    | b
    \${1} | \${[2]}
  \`('table $a $b', () => bench('row', () => {}, brief));
  describe.skipIf(true)('skipped', () => bench('no', () => {}));
  bench.todo('later');
  bench.runIf(true)('twice', () => {}, brief);
  bench('twice', () => {}, brief);
});
bench(sort, () => {}, brief);
bench(other, () => {}, brief);
bench('place', () => {}, {
  ...brief,
  setup(_, mode) {
    say('setup ' + mode);
    if (mode === 'run') say([readFileSync('data.txt'), readFileSync(__dirname + '/../data.txt'), new Counter().count, late,
      import.meta.url.split('/').at(-1), process.env.NODE_ENV, import.meta.env.MODE, import.meta.env.DEV].join());
  },
  teardown: (_, mode) => say('teardown ' + mode),
});
`;

test('a vitest file has the same names, hooks and surroundings in slices as in the real vitest', async () => {
  const path = "packages/it's/bench/sort.bench.ts";
  const dir = folderWith({
    'package.json': { workspaces: ['packages/*'] },
    'node_modules/legacy/package.json': { name: 'legacy' },
    'node_modules/legacy/index.js': "Object.assign(exports, { ['la' + 'te']: 'named' });",
    "packages/it's/package.json": { type: 'module', scripts: { bench: 'vitest bench' } },
    "packages/it's/vitest.config.ts":
      "import { defineConfig } from 'vitest/config';\nexport default defineConfig({ plugins: [], test: { coverage: {} } });",
    "packages/it's/tsconfig.json": { compilerOptions: { useDefineForClassFields: false } },
    "packages/it's/data.txt": 'data',
    "packages/it's/src/sort.ts": `export function sort() { return import.meta.url; }
      class Base { count = 7; }\nexport class Counter extends Base { count: number; }`,
    "packages/it's/src/other.js": 'export function sort() {}',
    [path]: VITEST_FILE,
    // vitest's command line would run this one too.
    "packages/it's/more/bench/sort.bench.ts": "import { bench } from 'vitest';\nbench('stray', () => {});",
  });
  installVitest(dir);
  const file = (await compile(dir, [path]))[path];
  const { names, printed, warnings } = await launch(dir, file, 'place');

  expect(names).toEqual([
    'outer > each 1 a 0 > size 1',
    'outer > each 2 b 1 > size 2',
    "outer > for 'x' > x",
    'outer > table 1 [ 2 ] > row',
    'outer > twice',
    'outer > twice [2]',
    'sort',
    'sort [2]',
    'place',
  ]);
  expect(printed).toContain('> data,data,7,named,sort.bench.ts,test,benchmark,true');
  expect(warnings.join('\n')).toMatch(
    /beforeEach.*tests.*inside describe.*how often.*skips outer > skipped > no, outer > later/s,
  );

  const { run, output, format, neededBecause } = file.ownHarness;
  expect(neededBecause).toBeNull();
  expect(execSync(run(names, true), { cwd: dir, env: cleanEnv, encoding: 'utf8' }).match(/^> .*/gm)).toEqual(printed);
  const { results, failed } = readResults(readFileSync(join(dir, output), 'utf8'), { format });
  expect([...results, ...failed].map(({ name }) => name).sort()).toEqual(
    names.map((name) => `${path} > ${name}`).sort(),
  );
});

test('mitata files, and ours, run as they would from their own place', async () => {
  const dir = folderWith({
    'package.json': { type: 'module' },
    'lib/native.js': "export const where = new Error().stack.includes('native.js') ? 'native' : 'bundled';",
    'bench/runner.js': "export * from 'mitata';",
    'bench/rounds.js': `import { bench, group, run } from './runner';
      import { where } from '../lib/native.js';
      for (const size of [1, 2]) {
        let isOpen = true;
        group('size ' + size, () => bench('read', () => console.log(size, isOpen, where, gc() ?? typeof gc)));
        await run();
        isOpen = false;
      }
      process.exit(0);`,
    'bench/old.cjs': `'use strict';
      const { baseline, run } = require('mitata');
      async function main() {
        await require('node:fs/promises').readFile(require.resolve('../package.json'));
        baseline('loop', (state) => { console.log('start'); for (const _ of state) console.log(__filename === process.argv[1]); });
        await run();
      }
      if (require.main === module) main();`,
    'bench/own.ts': "bench('own', ({ size }: { size: number }) => console.log(size), { params: { size: [3] } });",
  });
  const files = await compile(dir, ['bench/rounds.js', 'bench/old.cjs', 'bench/own.ts']);
  expect(Object.values(files).map(({ ownHarness }) => ownHarness)).toEqual([null, null, null]);
  expect(await launch(dir, files['bench/rounds.js'], 'size 2 > read')).toEqual({
    names: ['size 1 > read', 'size 2 > read'],
    printed: ['2 true native function', '2 true native function'],
    warnings: [],
  });
  expect(await launch(dir, files['bench/old.cjs'], 'loop')).toMatchObject({
    printed: ['start', 'true', 'true'],
    warnings: [],
  });
  expect(await launch(dir, files['bench/own.ts'], 'own(size: 3)')).toMatchObject({ printed: ['3', '3'], warnings: [] });
});

test('a broken file names its own lines, and leaves the others working', async () => {
  const dir = folderWith({
    'a b/syntax.bench.ts': "import { bench } from 'vitest';\n\nbench('a', () => {;",
    'a b/missing.bench.ts': "import { gone } from './50%é.js'; gone(import.meta.url);",
    'a b/throws.bench.ts':
      "import { bench } from 'vitest';\nimport { fail } from './50%é';\n\nbench('a', () => fail());",
    'a b/50%é.ts': "type A = 1;\n\nexport function fail() {\n  throw new Error('no ' + __filename);\n}",
    'a b/empty.bench.ts': "import { vi } from 'vitest';\nexport const spy = () => vi.fn();",
  });
  const paths = ['syntax', 'missing', 'throws', 'empty'].map((name) => `a b/${name}.bench.ts`);
  const [syntax, missing, throws, empty] = Object.values(await compile(dir, paths));
  expect(syntax.program.excerpt).toContain('a b/syntax.bench.ts:3:');
  expect(missing.program.excerpt).toMatch(/No matching export.*a b\/missing\.bench\.ts:1:.* 1 │ import \{ gone \}/s);
  expect((await launch(dir, throws, 'a')).failure).toMatch(
    /no a b\/50%é.ts\n.*a b\/50%é\.ts:4:9.*a b\/throws\.bench\.ts:4:/s,
  );
  expect((await launch(dir, empty)).warnings).toEqual(['a b/empty.bench.ts has no benchmarks to run.']);
});

function perfbotRun({ dir, commits: [base, head] }, env, ...args) {
  const command = ['run', '--repo', dir, '--base', base, '--head', head, '--sandbox', 'process', '--json', ...args];
  const { stdout, stderr } = spawnSync(BIN, command, { env: commandEnvironment(env), encoding: 'utf8' });
  expect(stdout, stderr).toContain('comparisons');
  const { comparisons, warnings, failures } = JSON.parse(stdout);
  const rows = comparisons[0].results.filter(({ metric }) => metric === 'time');
  return { warnings, failures, rows: Object.fromEntries(rows.map((row) => [row.name, row])) };
}

test('with no configuration, a slow-down is found by a workspace’s vitest and mitata files', () => {
  const { rows, warnings } = perfbotRun(
    repository(
      {
        'package.json': { private: true, workspaces: ['packages/*'] },
        'packages/core/package.json': { name: 'core', version: '1.0.0', type: 'module', main: 'index.js' },
        'packages/core/index.js': workModule(1),
        'packages/core/test/work.bench.ts': `import { bench, describe } from 'vitest';\nimport { work } from '..';
          describe('core', () => bench('work', () => void work()));`,
        'bench/work.mjs': `import { bench, run } from 'mitata';\nimport { work } from 'core';
          bench('work $seed', function* (state) { yield { 0: () => state.get('seed'), bench: (seed) => work(seed) }; }).args('seed', [5]);
          await run();`,
      },
      { 'packages/core/index.js': workModule(3) },
    ),
  );
  expect(rows).toMatchObject({
    'packages/core/test/work.bench.ts > core > work': { verdict: 'worse' },
    'bench/work.mjs > work 5': { verdict: 'worse' },
  });
  expect(warnings.join()).not.toMatch(/whole launches|loaded nothing/);
});

test('an alias is sliced, a mock runs in whole launches, and a filter comes before both', () => {
  const ran = join(scratch(), 'ran');
  const head = `import { writeFileSync } from 'node:fs';\nimport { bench, vi } from 'vitest';\nimport { work } from '@work';
    const unwanted = () => writeFileSync(${JSON.stringify(ran)}, '');`;
  const { rows, warnings } = perfbotRun(
    repository(
      {
        '.github/perfbot.yml': {
          build: [`mkdir node_modules && ln -s '${VITEST}' node_modules/vitest`],
          suites: {
            all: { benchmarks: [{ javascript: ['*.bench.js'] }, { name: 'go', run: `touch '${ran}'`, format: 'go' }] },
          },
        },
        'vitest.config.mjs': "export default { resolve: { alias: { '@work': import.meta.dirname + '/work.js' } } };",
        'work.js': workModule(1),
        'alias.bench.js': `${head}\nbench('work', () => void work());\nbench('other', unwanted);`,
        'mock.bench.js': `${head}\nvi.mock('node:os');\nbench('other', unwanted);
          bench('work', () => void work(), { time: 20, warmupTime: 20 });`,
        'unwanted.bench.js': `${head}\nvi.mock('node:os');\nbench('other', unwanted);`,
      },
      { 'work.js': workModule(10) },
    ),
    { PERFBOT_BENCHMARK_SECONDS: '1' },
    '--filter',
    'work',
  );
  expect(Object.keys(rows)).toEqual(['alias.bench.js > work', 'mock.bench.js > work']);
  for (const { ratio } of Object.values(rows)) expect(ratio).toBeGreaterThan(2);
  expect(warnings.filter((text) => text.includes('whole launches'))).toEqual([
    expect.stringMatching(/^mock.bench.js ran in whole launches.*because it uses vi.mock/),
  ]);
  expect(existsSync(ran)).toBe(false);
});

test('where only one side has a configuration, both are compiled without it', () => {
  const { failures, warnings } = perfbotRun(
    repository(
      {
        '.github/perfbot.yml': { build: [`mkdir node_modules && ln -s '${VITEST}' node_modules/vitest`] },
        'a.bench.js': "import { bench } from 'vitest';\nbench(globalThis.NAME ?? 'plain', () => {});",
      },
      { 'vitest.config.mjs': `export default { define: { NAME: '"configured"' } };` },
    ),
    {},
    '--filter',
    'nothing',
  );
  expect(failures).toMatchObject([{ code: 'no-match', excerpt: 'a.bench.js > plain' }]);
  expect(warnings).toContainEqual(expect.stringMatching(/^No side used its configuration of vitest, because base/));
});
