import { pathMatcher } from '@perfbot/contracts/globs';
import { literalGlob } from '@perfbot/harnesses';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { discoverBenchmarks } from './index.js';
import { parseConfig } from './parse-config.js';

const VITEST = "import { bench, describe } from 'vitest';\nbench('a', () => {});";
const MITATA = "import {\n  run,\n  bench,\n} from 'mitata';\nbench('a', () => {});\nawait run();";
const REFERENCE = '<ItemGroup><PackageReference Version="0.15.8" Include="BenchmarkDotNet" /></ItemGroup>';
const EXE = '<OutputType>Exe</OutputType>';

async function discover(files, config = null) {
  const reads = [];
  const paths = Object.keys(files);
  const { config: text, scripts } = await discoverBenchmarks(config, {
    paths,
    read: async (path) => reads.push(path) && files[path],
  });
  const { suites, brokenSuites } = parseConfig(text);
  expect(brokenSuites).toEqual([]);
  const matches = pathMatcher(suites.flatMap((suite) => suite.benchmarks.flatMap((one) => one.javascript ?? [])));
  const projects = suites.flatMap(({ name, benchmarks: [one] }) =>
    one.benchmarkdotnet ? [[name, one.benchmarkdotnet]] : [],
  );
  return { text, scripts, suites, reads, matches, projects, chosen: () => paths.filter(matches) };
}

test('files with conventional names get one glob, which leaves out what is not the repository’s own', async () => {
  const { chosen, matches } = await discover({
    'packages/a/sort.bench.ts': VITEST,
    'globals.benchmark.mjs': "describe('a', () => { bench('b', () => {}); });",
    'packages/a/sort.ts': '',
    'node_modules/x/a.bench.js': VITEST,
    'test/fixtures/deep/a.bench.js': VITEST,
    'vendor/a.bench.js': VITEST,
    '.cache/a.bench.js': VITEST,
  });
  expect(chosen()).toEqual(['packages/a/sort.bench.ts', 'globals.benchmark.mjs']);
  expect(matches('packages/gone/removed.bench.ts')).toBe(true);
});

test('files for other harnesses, and helpers, are left out', async () => {
  const { chosen, matches } = await discover({
    'a/one.bench.ts': VITEST,
    'b/deno.bench.ts': "Deno.bench('a', () => {});",
    'b/nano.bench.js': "const bench = require('nanobench');\nbench('a', () => {});",
    'bench/[id] {x}.mjs': MITATA,
    'bench/own.cjs': "const { bench } = require('perfbot');\nbench('a', () => {});",
    'bench/runner.mjs': "export { bench, run } from 'mitata';",
    'bench/shared.mjs': "import { bench } from 'mitata';\nexport function add(fn) {\n  bench(fn);\n}",
    'bench/wrapped.mjs': "import { bench, run } from './runner.mjs';\nbench('a', () => {});",
    'bench/old.mjs': "// import { bench } from 'mitata';\n// bench('a', () => {});",
    'benchmarks/a.js': MITATA,
    'benchmarks/.eslintrc.js': '',
    'src/perf.test.ts': "import { test } from 'vitest';",
  });
  expect(chosen()).toEqual([
    'a/one.bench.ts',
    'bench/[id] {x}.mjs',
    'bench/own.cjs',
    'bench/wrapped.mjs',
    'benchmarks/a.js',
  ]);
  expect(['a/removed.bench.ts', 'b/removed.bench.ts'].map(matches)).toEqual([true, false]);
});

test('scripts for benchmark.js and tinybench are told from their helpers', async () => {
  const SUITE = "const { Suite } = require('benchmark');\nnew Suite().add('a', () => {}).run();";
  const expected = {
    'bench.js': SUITE,
    'test/benchmark.js': "import { Bench } from 'tinybench'\nawait new Bench().add('a', () => {}).run()",
    'src/parseBench.ts': "import b from 'benny';\nb.suite('a');",
    'lib/a.benchmark.js': `${SUITE}\nif (require.main !== module) module.exports = 1;`,
    'perf/concat.js': "const suite = require('./util').suite()\nsuite.add('a', () => {})",
    'benchmark/one.js': SUITE,
    'd/bench/main.mjs':
      "import { Bench } from 'tinybench';\nexport async function main() {\n  await new Bench().run();\n}\nif (process.argv[1] === fileURLToPath(import.meta.url)) main();",
    'd/bench/own.js': `${SUITE}\nfunction test(name, fn) {\n  suite.add(name, fn);\n}\ntest('a', f);`,
    'perf/taken.js': "const { test } = require('./util')\ntest('a', () => {})",
    'a/bench/index.js': "for (const name of readdirSync('cases')) require('./cases/' + name).run();",
    'b/bench/main.js': "new Worker(join(__dirname, 'thread.js'), { workerData: 1 });",
    'c/bench/five.ts':
      "import { test } from 'vitest';\ntest('a', async ({ bench }) => {\n  await bench('b', f).run();\n});",
  };
  const helpers = {
    'perf/util.js': "const { Suite } = require('benchmark')\nexports.suite = () => new Suite()",
    'a/bench/cases/x.js': "module.exports = new (require('benchmark').Suite)().add('x', () => {});",
    'b/bench/thread.js': `const { workerData } = require('worker_threads');\n${SUITE}`,
  };
  const { chosen, suites, scripts } = await discover({
    ...expected,
    ...helpers,
    'benchmark/index.js': "require('./one');",
    'benchmark/template.js': SUITE,
    'd/bench/mocha.js': `${SUITE}\nit('a', f);`,
    'benchmark/format.ts': "import type { Task } from 'tinybench';\nconsole.log(1);",
    'benchmark/unused.js': "import { Bench } from 'tinybench';\nexport function make() {\n  return new Bench();\n}",
  });
  expect(chosen()).toEqual(Object.keys(expected));
  expect(suites[0].files.toSorted()).toEqual(Object.keys(helpers).sort());
  expect(scripts).toEqual([]);
});

test('a benchmark that can’t be sliced is named with its command', async () => {
  const { text, scripts } = await discover({
    'package.json': JSON.stringify({ scripts: { bench: 'matcha benchmark.js', other: 'node bench/fast.js; rm x' } }),
    'benchmark.js': "suite('a', () => {\n  bench('b', () => {});\n});",
    'bench/fast.js': "require('fastbench')([]);",
    'bench/it’s $(slow).ts': "import { time } from './clock';\ngc();\ntime();",
    'bench/clock.ts': 'export const time = () => performance.now();',
    'bench/self.js': "require('benchmark');\nif (isMainThread) new Worker(__filename);",
    'bench/parent.js': "require('child_process').fork(join(__dirname, 'child.js'));",
    'bench/child.js': "require('benchmark').Suite().on('cycle', (event) => process.send(event)).run();",
    'src/perf/marks.js': 'console.time();',
    'bench/main.mjs': 'export const main = () => console.time();\nif (isMain(import.meta)) main();',
    'bench/make-data.js': 'writeFileSync(data);',
  });
  expect(text).toBeNull();
  expect(scripts.map(({ run }) => run).sort()).toEqual([
    'node bench/fast.js',
    'node bench/main.mjs',
    'node bench/parent.js',
    'node bench/self.js',
    'npx matcha benchmark.js',
    "npx tsx --expose-gc 'bench/it’s $(slow).ts'",
  ]);
});

test('no text makes the search slow', async () => {
  const starts = ['import', 'a', 'require(', '({ bench', 'new ', '"node'];
  const texts = starts.flatMap((start) => [' ', '\n'].map((gap) => start + gap.repeat(500_000)));
  const files = Object.fromEntries(texts.map((text, index) => [`bench/${index}.js`, text]));
  expect((await discover(files)).text).toBeNull();
});

test('each BenchmarkDotNet project is a suite', async () => {
  const { projects } = await discover({
    'src/Lib/Lib.csproj': `${EXE}<!-- ${REFERENCE} -->`,
    'Directory.Packages.props': '<PackageVersion Include="BenchmarkDotNet" />',
    'a/My Benchmarks.csproj': EXE + REFERENCE,
    'b/My Benchmarks.csproj': EXE + REFERENCE,
    'perf/Directory.Build.props': REFERENCE,
    'perf/Micro/Micro.csproj': EXE,
    'perf/Helpers/Helpers.csproj': '',
  });
  expect(projects).toEqual([
    ['My-Benchmarks', 'a/My Benchmarks.csproj'],
    ['My-Benchmarks-2', 'b/My Benchmarks.csproj'],
    ['Micro', 'perf/Micro/Micro.csproj'],
  ]);
});

test("a program's code shows whether it runs benchmarks, wherever its reference comes from", async () => {
  const { projects } = await discover({
    'bench/Imported/Imported.csproj': '<ProjectType>Benchmark</ProjectType>',
    'bench/Imported/Program.cs': 'BenchmarkSwitcher.FromAssembly(assembly).Run(args);',
    'bench/Profiler/Profiler.csproj': EXE + REFERENCE,
    'bench/Profiler/Program.cs': '// BenchmarkRunner.Run<Parsing>();\nnew Parsing().Parse();',
    'bench/Unread/Unread.csproj': EXE + REFERENCE,
  });
  expect(projects.map(([name]) => name)).toEqual(['Imported', 'Unread']);
});

test('the configuration keeps its keys, comments and numbers', async () => {
  const config =
    '# Ours\ntargets: [arm] # cheap\nsuites:\n  JavaScript:\n    params: { A: 1.10, B: 0123e4 }\n    on:\n      push:\n    benchmarks: { name: a, run: b }\n';
  const { text } = await discover({ 'a.bench.js': VITEST }, config);
  expect(text).toMatch(/^# Ours\n.*# cheap\n/);
  expect(parseConfig(text).suites).toEqual([
    parseConfig(config).suites[0],
    expect.objectContaining({ name: 'javascript-2' }),
  ]);
  for (const empty of ['', '# Only a comment\n', 'suites:\n', '---\n', '{}', 'suites: {}'])
    expect((await discover({ 'a.bench.js': VITEST }, empty)).chosen()).toEqual(['a.bench.js']);
});

test('nothing found is null', async () => {
  expect((await discover({ 'index.js': '', 'bench/run.js': 'console.time()' }, 'targets: arm')).text).toBeNull();
});

test('100,000 paths take a few dozen reads', async () => {
  const files = {};
  for (let at = 0; at < 25_000; at++) {
    files[`packages/${at}/index.ts`] = '';
    files[`packages/${at}/a.bench.ts`] = VITEST;
    files[`src/${at}/perf/a.js`] = '';
    files[`src/${at}/Lib.csproj`] = '';
  }
  for (let at = 0; at < 100; at++) files[`bench/${at}.mjs`] = MITATA;
  files['z/z/z/Benchmarks.csproj'] = EXE + REFERENCE;
  const { reads, matches, projects, text } = await discover(files);
  expect(reads.length).toBeLessThan(60);
  expect(['packages/24999/a.bench.ts', 'bench/99.mjs', 'src/1/perf/a.js'].map(matches)).toEqual([true, true, false]);
  expect(projects).toHaveLength(1);
  expect(text).toMatch(/were not read: 2\d{4}\./);
});

test('a path is matched by its literal glob, which the configuration accepts', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab*?[]{}()!+|@$^,-\\"\' #:'), minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(name, name, (folder, file) => {
      const path = `${folder}/${file}.js`;
      const [suite] = parseConfig(
        JSON.stringify({ suites: { a: { benchmarks: { javascript: literalGlob(path) } } } }),
      ).suites;
      expect([path, 'other/file.js'].map(pathMatcher(suite.benchmarks[0].javascript))).toEqual([true, false]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
