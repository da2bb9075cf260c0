// Files under the real vitest and its Vite, in each version that is at hand.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { readResults } from '@perfbot/formats';
import { expect, test } from 'vitest';
import { cleanEnv, compile, installVitest, launch, VITEST } from './file-scene.js';
import { scratch, writeFiles } from './scene.js';

const others = (process.env.PERFBOT_TEST_OTHER_VITESTS ?? '').split(delimiter).filter(Boolean);
const releases = [VITEST, ...others.map((folder) => join(folder, 'vitest'))].map((vitest) => ({
  vitest,
  major: Number.parseInt(JSON.parse(readFileSync(join(vitest, 'package.json'), 'utf8')).version, 10),
}));
const newest = releases.find(({ major }) => major === 5)?.vitest;
const BRIEF = '{ time: 0, iterations: 1, warmupTime: 0, warmupIterations: 0, warmup: false }';

function folderWith(files, vitest) {
  const dir = realpathSync(writeFiles(scratch(), files));
  if (vitest) installVitest(dir, vitest);
  return dir;
}

function runWhole(dir, { ownHarness: { run, output, format } }, names, isAll) {
  const printed = execSync(run(names, isAll), { cwd: dir, env: cleanEnv, encoding: 'utf8', stdio: 'pipe' });
  const { results, failed } = readResults(readFileSync(join(dir, output), 'utf8'), { format });
  return { printed: [...new Set(printed.match(/^> .*/gm))], names: results.map(({ name }) => name), failed };
}

const ownNames = async (dir, { ownHarness }) => (await launch(dir, { program: ownHarness.lister })).names;

/** A benchmark in a group, as that version has it written. */
const declare = (major, group, name, body) =>
  major < 5
    ? `describe('${group}', () => { bench('${name}', () => { ${body} }, ${BRIEF}); });`
    : `test('${group}', async ({ bench }) => { await bench('${name}', () => { ${body} }).run(${BRIEF}); });`;

test.for(releases)(
  'vitest $major: a configuration holds in slices, and mocks in whole launches',
  async ({ vitest, major }) => {
    const head = `import { ${major < 5 ? 'bench' : 'test'}, describe, expect, vi } from 'vitest';`;
    const dir = folderWith(
      {
        'package.json': {
          type: 'module',
          scripts: { bench: 'FROM_SCRIPT=script vitest bench -c tools/bench.config.ts' },
        },
        'vitest.config.js': "throw new Error('This one is for the tests');",
        'tools/bench.config.ts': `import { resolve } from 'node:path';
        export default {
          define: { __FLAG__: '"flag"', __CODE__: 'Number.NaN' },
          resolve: { alias: { '@': resolve('src') } },
          plugins: [
            { name: 'own', resolveId: (id) => (id === 'virtual:a' ? '\\0a' : null),
              load: (id) => (id === '\\0a' ? 'export default "virtual"' : null),
              transform: (code, id) => (id.endsWith('.up') ? 'export default ' + JSON.stringify(code.toUpperCase()) : null) },
            { name: 'codspeed:vitest', config: () => ({ test: { globalSetup: [resolve('node_modules/@codspeed/a.mjs')] } }) },
          ],
          test: { globals: true, setupFiles: ['tools/set-up.ts'], env: { FROM_CONFIG: 'env' },
            deps: { optimizer: { ssr: { enabled: true, include: ['legacy'] } } } },
        };`,
        'tools/set-up.ts': "vi.stubGlobal('prepared', 'set-up');\nafterEach(() => {});",
        'node_modules/@codspeed/a.mjs': 'export default () => {};',
        'node_modules/legacy/package.json': { name: 'legacy' },
        'node_modules/legacy/index.js': "Object.assign(exports, { ['la' + 'te']: 'named' });",
        'src/index.ts': "export { Shape, work } from './work';",
        'src/work.ts': `export interface Shape {}\n\nexport function work(fails?: boolean) {
        if (fails) throw new Error('no');\n  return 'work';\n}`,
        'src/word.up': 'word',
        'src/parts/a.json': '{ "a": 1 }',
        'all.bench.ts': `${head}
        import { late } from 'legacy';
        import virtual from 'virtual:a';
        import { work } from '@/index';
        import word from '@/word.up';
        import raw from '@/parts/a.json?raw';
        const parts = import.meta.glob('./src/parts/*.json', { eager: true });
        ${declare(
          major,
          'all',
          'works',
          `const spy = vi.fn(work); expect(spy()).toBe('work'); expect(spy).toHaveBeenCalledOnce();
          vi.useFakeTimers({ now: 0 }); expect(Date.now()).toBe(0); vi.useRealTimers();
          console.log('>', __FLAG__, __CODE__, prepared, virtual, word, raw, late, parts['./src/parts/a.json'].default.a,
            process.env.FROM_SCRIPT, import.meta.env.FROM_CONFIG, import.meta.url.split('/').at(-1));`,
        )}
        ${declare(major, 'all', 'throws', 'work(true);')}`,
        'mock.bench.ts': `${head}
        import { work } from '@/work';
        vi.mock('@/work', () => ({ work: () => 'mock' }));
        ${declare(major, 'a (1)', 'b', "console.log('>', work(), 'chosen');")}
        ${declare(major, 'x', 'a (1) b', "console.log('> other');")}`,
      },
      vitest,
    );
    const { 'all.bench.ts': all, 'mock.bench.ts': mock } = await compile(dir, ['all.bench.ts', 'mock.bench.ts']);
    const line = '> flag NaN set-up virtual WORD { "a": 1 } named 1 script env all.bench.ts';
    expect(all.ownHarness.neededBecause).toBeNull();
    const { failure, printed } = await launch(dir, all, 'all > works');
    expect(failure ?? printed).toEqual([line, line]);
    expect(all.listed).toMatchObject({
      names: ['all > works', 'all > throws'],
      warnings: [expect.stringMatching(/how often/)],
    });
    expect((await launch(dir, all, 'all > throws')).failure).toMatch(
      /Error: no\n.*src\/work\.ts:4:.*all\.bench\.ts:\d\d:/s,
    );
    const program = all.program.command.find((word) => word.endsWith('.mjs'));
    expect(readFileSync(program, 'utf8')).not.toMatch(/__vite_ssr|__vitest_worker__|\w\.work\b|legacy\w*\.late/);

    expect(mock.ownHarness.neededBecause).toBe('it uses vi.mock');
    expect(await ownNames(dir, mock)).toEqual(['a (1) > b', 'x > a (1) b']);
    expect(runWhole(dir, mock, ['a (1) > b'])).toEqual({
      printed: ['> mock chosen'],
      names: ['mock.bench.ts > a (1) > b'],
      failed: [],
    });
  },
);

test('each file gets its own project, and only what slices can’t give makes it need its own vitest', async () => {
  const plain = "import { bench } from 'vitest';\nbench(globalThis.NAME ?? 'a', () => {});";
  const files = {
    'vitest.config.mjs': `export default { define: { NAME: '"root"' }, test: { projects: [
      { extends: true, test: { name: 'wide', benchmark: { include: ['packages/bare/a.*'] } } },
      'packages/*', { extends: true, test: { name: 'inline', root: 'inline', experimental: { viteModuleRunner: false },
        execArgv: ['--expose-gc', '--inspect', '--import', 'gone'] } } ] } };`,
    'inline/a.bench.js': `${plain}\ngc();`,
    'packages/bare/package.json': { name: 'bare' },
    'packages/bare/a.bench.js': plain,
    'packages/bare/edge.bench.js': `// @vitest-${'environment'} edge-runtime\n${plain}`,
    'packages/bare/own.bench.js': "bench('own', () => {}, { params: { size: [1] } });",
    'packages/globals/vite.config.js': 'export default () => ({ test: { globals: true } });',
    'packages/globals/a.bench.js':
      "bench.only('only', () => {});\nbench('other', () => {});\nconsole.log(process.cwd());",
    'packages/served/vitest.config.ts': "export default { test: { globalSetup: ['serve.js'] } };",
    'packages/served/a.bench.js': plain,
    'broken/package.json': { scripts: { test: 'vitest' } },
    'broken/vitest.config.js': "import 'gone';",
    'broken/a.bench.js': plain,
  };
  const dir = folderWith(files, VITEST);
  const compiled = await compile(
    dir,
    Object.keys(files).filter((path) => path.includes('.bench.')),
  );
  expect(Object.values(compiled).map(({ ownHarness }) => ownHarness?.neededBecause)).toEqual([
    null,
    null,
    'it runs in the environment edge-runtime',
    undefined,
    null,
    'its configuration has a globalSetup',
    null,
  ]);
  expect(compiled['inline/a.bench.js'].program.command).not.toContain('--inspect');
  expect((await launch(dir, compiled['inline/a.bench.js'])).names).toEqual(['root']);
  expect(compiled['packages/bare/a.bench.js'].listed.names).toEqual(['a']);
  expect(await launch(dir, compiled['packages/globals/a.bench.js'])).toMatchObject({ names: ['only'], printed: [dir] });
  expect((await launch(dir, compiled['broken/a.bench.js'])).warnings).toEqual([
    expect.stringMatching(/runs without its configuration, because vitest does not start: .*gone/),
  ]);
});

const TESTS = `import { afterAll, afterEach, aroundEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
const say = (text) => console.log('>', text);
const brief = ${BRIEF};
beforeAll(() => { say('beforeAll'); return () => say('clean-up'); });
afterAll(() => say('afterAll'));
aroundEach(async (run) => { say('around'); await run(); say('end of around'); });

describe('outer', () => {
  beforeEach(() => say('beforeEach'));
  afterEach(() => say('afterEach'));
  test.for([{ kind: 'x' }, { kind: 2 }])('for $kind', async ({ kind }, { bench }) => {
    await bench('kind ' + kind, () => say('another'), ).run(brief);
  });
  test('compare', async ({ bench, onTestFinished }) => {
    let state = 'open';
    onTestFinished(() => say('finished'));
    const first = await bench(function first() {}, () => say('another')).run(brief);
    expect(first).not.toBeSlowerThan(first, { delta: -1 });
    const hooks = Object.fromEntries(['beforeAll', 'beforeEach', 'afterEach', 'afterAll'].map((name) => [name, () => say('its ' + name)]));
    const results = await bench.compare(
      bench('plain', () => say('another')),
      bench('hooked', hooks, () => say(state)),
      bench.from('stored', () => first),
      { ...brief, setup: () => say('setup'), teardown: () => say('teardown') },
    );
    state = 'closed';
    expect(results.get('plain').throughput.mean).toBeLessThan(0);
  });
  test.skip('skipped', async ({ bench }) => bench('no', () => {}).run());
  test('skips itself', async ({ bench, skip }) => { skip(); await bench('no', () => {}).run(); });
});
test('twice', async (context) => {
  for (const count of [1, 2]) await context.bench('same', () => say('number ' + count)).run(brief);
});
`;
const NAMES = [
  'outer > for x > kind x',
  'outer > for 2 > kind 2',
  'outer > compare > first',
  'outer > compare > plain',
  'outer > compare > hooked',
  'twice > same',
  'twice > same [2]',
];
const HOOKED = `beforeAll, around, beforeEach, setup, its beforeAll, its beforeEach, open, its afterEach, its afterAll,
  teardown, afterEach, finished, end of around, afterAll, clean-up`
  .split(/,\s+/)
  .map((text) => `> ${text}`);

test('a vitest 5 file is sliced where vitest is not installed, and its assertions on results fail nothing', async () => {
  const dir = folderWith({
    'a.bench.js': TESTS,
    'b.bench.js': `import assert from 'node:assert';\nimport { test } from 'vitest';
      test('b', async ({ bench }) => assert((await bench('a', () => {}).run()).period < 0));`,
    'c.bench.js': "import { test } from 'vitest';\ntest('c', ({ bench }) => { throw new Error('early'); });",
    'd.bench.js': `import { beforeAll, describe, test } from 'vitest';
      test('d', ({ bench }) => bench('a', () => {}).run());
      describe('later', () => { beforeAll(() => { throw new Error('in a hook'); }); test('e', ({ bench }) => {}); });`,
  });
  const [a, b, c, d] = Object.values(await compile(dir, ['a.bench.js', 'b.bench.js', 'c.bench.js', 'd.bench.js']));
  expect(a.listed).toMatchObject({ names: NAMES, skipped: ['outer > skips itself', 'outer > skipped'] });
  const { printed, failure } = await launch(dir, a, 'outer > compare > hooked');
  expect(failure ?? [...new Set(printed)]).toEqual(HOOKED);
  expect((await launch(dir, a, 'twice > same [2]')).printed.join()).toMatch(/around,(> number 2,){2}> end/);
  expect(b.listed).toMatchObject({ names: ['b > a'], warnings: [expect.stringMatching(/stops in b.*AssertionError/)] });
  expect((await launch(dir, c)).failure).toContain('early');
  expect(b.listed.faults).toEqual([expect.stringMatching(/AssertionError.*b\.bench\.js:3/s)]);
  expect((await launch(dir, d)).failure).toContain('in a hook');
});

test.runIf(newest)('a vitest 5 file has the same names and hooks in slices as in the real vitest', async () => {
  const dir = folderWith({ 'a.bench.js': TESTS }, newest);
  const { 'a.bench.js': file } = await compile(dir, ['a.bench.js']);
  expect(await ownNames(dir, file)).toEqual(NAMES);
  const whole = runWhole(dir, file, ['outer > compare > hooked']);
  expect(whole).toMatchObject({ names: ['a.bench.js > outer > compare > hooked'], failed: [] });
  // tinybench makes one call before any of its hooks, to see whether it gets a promise.
  const withoutCalls = (lines) => lines.filter((line) => line !== '> open');
  expect(withoutCalls(whole.printed)).toEqual(withoutCalls(HOOKED));
  expect([...new Set((await launch(dir, file, 'outer > compare > hooked')).printed)]).toEqual(HOOKED);
});

test.runIf(newest)('in whole launches, each benchmark that an exception keeps from running has failed', async () => {
  const source = `import { beforeAll, describe, test } from 'vitest';
    test('t', async ({ bench }) => {
      for (const name of ['a', 'b', 'c']) await bench(name, () => { if (name === 'b') throw Error(); }).run(${BRIEF});
    });
    describe('d', () => { beforeAll(() => { throw Error(); }); test('t', ({ bench }) => bench('a', () => {}).run()); });`;
  const dir = folderWith({ 'a.bench.js': source }, newest);
  const names = ['t > a', 't > b', 't > c', 'd > t > a'];
  const whole = runWhole(dir, (await compile(dir, ['a.bench.js']))['a.bench.js'], names, true);
  expect(whole.names).toEqual(['a.bench.js > t > a']);
  expect(whole.failed.map(({ name }) => name)).toEqual(names.slice(1).map((name) => `a.bench.js > ${name}`));
});

test.runIf(newest && existsSync(join(dirname(newest), 'happy-dom')))('a file gets its DOM in slices', async () => {
  const dir = folderWith(
    {
      'a.bench.js': `// @vitest-${'environment'} happy-dom\nimport { test } from 'vitest';
        test('a', ({ bench }) => bench('b', () => console.log(document.createElement('p').outerHTML, import.meta.env.SSR)).run());`,
    },
    newest,
  );
  const { 'a.bench.js': file } = await compile(dir, ['a.bench.js']);
  expect(file.ownHarness.neededBecause).toBeNull();
  expect((await launch(dir, file, 'a > b')).printed).toEqual(['<p></p> false', '<p></p> false']);
});
