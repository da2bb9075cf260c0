import { pathMatcher } from '@perfbot/contracts/globs';
import { expect, test } from 'vitest';
import { discover } from './discovery.js';
import { goHarness } from './harness.js';

const BENCHMARK = 'package a\r\n\r\nfunc BenchmarkA(b *testing.B) {}\r\n';

async function globsOf(files, reads = []) {
  const read = async (path) => reads.push(path) && files[path];
  return (await discover({ paths: Object.keys(files), read }))[0]?.suite.benchmarks[0].go;
}

test('names every test file of each outermost module', async () => {
  const globs = await globsOf({
    'a[1]/go.mod': '',
    'a[1]/x/go.mod': '',
    'a[1]/x/a_test.go': BENCHMARK,
    'tool/go.mod': '',
  });
  const paths = ['a[1]/b_test.go', 'a[1]/x/a_test.go', 'a[1]/_old/a_test.go', 'a[1]/vendor/a_test.go', 'a_test.go'];
  expect(paths.filter(pathMatcher(globs))).toEqual(paths.slice(0, 2));
  expect(goHarness.pinFolders({ paths: await globsOf({ 'a/go.mod': '', 'a/a_test.go': BENCHMARK }) })).toEqual(['a']);
});

test.each([
  [true, 'a_test.go', `//go:build !race && (linux || windows) && benchmark\n${BENCHMARK}`],
  [false, 'a_test.go', `//go:build integration\n${BENCHMARK}`],
  [false, 'a_test.go', `/*\n${BENCHMARK}*/`],
  [false, 'a_test.go', 'func Benchmarker(b *testing.B) {}'],
  [false, 'a_windows_test.go', BENCHMARK],
  [false, '_examples/a_test.go', BENCHMARK],
])('a suite is %s for %s with %j', async (isFound, path, text) => {
  expect((await globsOf({ 'go.mod': '', [path]: text })) !== undefined).toBe(isFound);
});

test('needs a module, or Go at the root', async () => {
  expect(await globsOf({ 'samples/a_test.go': BENCHMARK })).toBeUndefined();
  expect(await globsOf({ 'a.go': '', 'b/a_test.go': BENCHMARK })).toContain('**/*_test.go');
});

test('reads few files, and names only those with benchmarks where there are too many for a suite', async () => {
  const withTests = (count) => ({
    ...Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}/a_test.go`, ''])),
    'go.mod': '',
    'z/bench_test.go': BENCHMARK,
  });
  const [few, many] = [[], []];
  expect(await globsOf(withTests(500), few)).toContain('**/*_test.go');
  expect(await globsOf(withTests(5000), many)).toEqual(['z/bench_test.go']);
  expect([few.length, many.length]).toEqual([8, 200]);
});

test("both sides get the head's tests and their data, and never its code", () => {
  const paths = ['a/b_test.go', 'a/testdata/x/in.txt', 'a/b.go', 'c/d_test.go'];
  for (const glob of ['a/a_test.go', 'a/**/*_test.go', 'a/**', 'a'])
    expect(paths.filter(pathMatcher(goHarness.runner.sourcesOf([glob, '!a/b_test.go'])))).toEqual(paths.slice(0, 2));
});
