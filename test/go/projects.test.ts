import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { discoverBenchmarks } from '@perfbot/config';
import { describe, expect, test } from 'vitest';
import { pipelineIn, repository, writeFiles } from '../pipeline/scene.js';
import { benchmarkFile, checkout, hasGo, MODULE } from './scene.js';

const LIBRARY = {
  ...MODULE,
  'sample.go': 'package sample\n\nfunc Name() string { return "checkout" }\nfunc inner() {}\n',
};
const printing = (packageName, name, path) =>
  benchmarkFile(packageName, name, 'fmt.Println(used.Name())', `"fmt"; used "${path}"`);

describe.skipIf(!hasGo)('Go', () => {
  test('builds workspaces, nested modules, vendored ones, cgo and tags, each with the code of the checkout', async () => {
    const side = checkout({
      ...LIBRARY,
      'go.work': 'go 1.19\n\nuse (\n\t.\n\t./member // Ours\n)\n',
      'member/go.mod': 'module example.com/member\n\ngo 1.19\n',
      'member/a_test.go': `//go:build benchmark\n\n${printing('member', 'A', 'example.com/sample')}`,
      'member/slow_test.go': `//go:build integration\n\n${benchmarkFile('member', 'Slow')}`,
      'nested/go.mod':
        'module example.com/nested\n\ngo 1.19\n\nrequire (\nexample.com/sample v1.0.0\nexample.com/beside v1.0.0\n)\n',
      'nested/a_test.go': printing('nested', 'A', 'example.com/beside'),
      'beside/go.mod': 'module example.com/beside\n\ngo 1.19\n',
      'beside/a.go': 'package beside\n\nimport "example.com/sample"\n\nvar Name = sample.Name\n',
      'vendoring/go.mod': 'module example.com/vendoring\n\ngo 1.19\n\nrequire example.com/c v1.0.0\n',
      'vendoring/vendor/modules.txt': '# example.com/c v1.0.0\n## explicit; go 1.19\nexample.com/c\n',
      'vendoring/vendor/example.com/c/c.go': `package c\n\n// const char *name(void) { return "checkout"; }\nimport "C"\n
func Name() string { return C.GoString(C.name()) }\n`,
      'vendoring/a_test.go': printing('vendoring', 'A', 'example.com/c'),
    });
    await side.build();
    const files = await side.compile();
    for (const folder of ['member', 'nested'])
      expect((await side.measure(files[`${folder}/a_test.go`].program, 'BenchmarkA', 1)).printed).toEqual(['checkout']);
    const withC = await files['vendoring/a_test.go'].program.relink(side.sandbox, 1);
    expect((await side.measure(withC, 'BenchmarkA', 1)).printed).toEqual(['checkout']);
    expect(files['member/slow_test.go'].listed.warnings).toEqual([expect.stringContaining('GOFLAGS: -tags=NAME')]);
  });

  test('goes on without the tests that do not compile, and heeds the tags of GOFLAGS', async () => {
    const side = checkout(
      {
        ...LIBRARY,
        'a_test.go': `//go:build extra\n\n${benchmarkFile('sample', 'A', 'inner()', '\n"strings"\n"example.com/absent"\n')}
func helper() bool { return strings.Contains(Later(), "a") }
func TestLater(t *testing.T) { absent.Check(helper()) }`,
        'new_test.go': benchmarkFile('sample', 'New', 'Later()'),
        'syntax_test.go': `${benchmarkFile('sample', 'Syntax')}func {`,
        'main/a_test.go': benchmarkFile('main', 'A'),
        'main/init_test.go': 'package main\n\nfunc init() { Later() }\n',
      },
      { variables: { GOFLAGS: '-tags=extra' } },
    );
    await side.build();
    const files = await side.compile();
    expect(Object.keys(files).sort()).toEqual(['a_test.go', 'main/a_test.go', 'new_test.go', 'syntax_test.go']);
    expect((await side.list(files['a_test.go'])).names).toEqual(['BenchmarkA']);
    expect(files['new_test.go'].program.excerpt).toMatch(/^new_test.go:5:\d+: undefined: Later/m);
    expect(files['syntax_test.go'].program.excerpt).toMatch(/^syntax_test.go:6/);
    expect(files['main/a_test.go'].program.excerpt).toMatch(/^main\/init_test.go:3:\d+: undefined: Later/);
  });

  test('says what is lacking: a newer Go, or a module', async () => {
    const tooNew = checkout({ 'go.mod': 'module m\n\ngo 1.99.1\n', 'a_test.go': benchmarkFile('m', 'A') });
    await expect(tooNew.build()).rejects.toThrow(/go.mod needs Go 1.99.1, but this is Go 1\.\d+/);
    const offline = checkout({ ...MODULE, 'a_test.go': printing('m', 'A', 'example.com/absent') });
    await expect(offline.build()).rejects.toThrow(/could not be fetched.*GOPROXY/);
  });

  test('builds a repository that is older than modules', async () => {
    const side = checkout({
      'sample.go': LIBRARY['sample.go'],
      'a_test.go': printing('sample_test', 'A', 'example.com/me/sample'),
    });
    await side.build();
    const { program } = (await side.compile())['a_test.go'];
    expect((await side.measure(program, 'BenchmarkA', 1)).printed).toEqual(['checkout']);
  });

  test('runs the stock harness where the testing package is not as it should be', async () => {
    const side = checkout({ ...MODULE, 'a_test.go': benchmarkFile('m', 'A') });
    await side.build();
    // A runner that doesn't compile in it shows the same as a release that has changed.
    const { folders } = side.sandbox;
    folders.tools = writeFiles(join(folders.scratch, 'tools'), {
      'go/runner/hooks.go': 'package testing\n\nvar _ = gone\n',
    });
    const { ownHarness } = (await side.compile())['a_test.go'];
    expect(ownHarness.neededBecause).toMatch(/testing package of Go 1/);
    const { names } = await side.list(ownHarness);
    execFileSync('sh', ['-c', ownHarness.run(names)], { cwd: folders.work });
    expect(readFileSync(join(folders.work, ownHarness.output), 'utf8')).toMatch(/^BenchmarkA\S*\s+\d+\s.* ns\/op/m);
  });

  test('a snippet sees the package that it is about, and needs no imports', async () => {
    const side = checkout({
      ...LIBRARY,
      'a_test.go': benchmarkFile('sample', 'A', 'broken'),
      'internal/deep/deep.go':
        'package deep\n\nimport "example.com/sample"\n\nfunc name() string { return sample.Name() }\n',
      'unclosed/a.go': 'package unclosed\n\nfunc first() {\nfunc Hidden() {}\n',
    });
    await side.build({});
    const snippet = (statement) => `func BenchmarkA(b *testing.B) {\n for i := 0; i < b.N; i++ { ${statement} } }`;
    for (const code of [
      snippet('rand.Intn(2); fmt.Println(sample.Name())'),
      snippet('fmt.Println(name())'),
      `package main\nimport ("testing"; own "example.com/sample")\n${snippet('fmt.Println(own.Name())')}`,
    ]) {
      const [{ name, program }] = (await side.compileSnippet(code)).benchmarks;
      expect((await side.measure(program, name, 1)).printed).toEqual(['checkout']);
    }
    await expect(side.compileSnippet(snippet('sample.Later()'))).rejects.toMatchObject({
      code: 'missing-api',
      excerpt: expect.stringMatching(/^snippet.go:2:/),
    });
    await expect(side.compileSnippet(snippet('unused := 1'))).rejects.toMatchObject({ code: undefined });
    await expect(side.compileSnippet(snippet('Hidden()'))).rejects.toMatchObject({
      code: undefined,
      excerpt: expect.stringMatching(/^unclosed\/a.go:4:/),
    });
  });

  test("a bare run finds the benchmarks, and gives both sides the head's", async () => {
    const library = (size) => `package sample\n\nvar sink []byte\n\nfunc Make() { sink = make([]byte, ${size}) }\n`;
    // The head renames the test file, whose flag can be defined only once, and drops data that would be read.
    const once = `func init() { flag.Bool("once", false, ""); if _, err := os.Stat("testdata/old"); err == nil { panic(1) } }\n`;
    const tests = (statement) => benchmarkFile('sample', 'Make', statement, '"flag"; "os"') + once;
    const base = { ...MODULE, 'sample.go': library(64), 'old_test.go': tests(''), 'testdata/old': '' };
    const head = {
      'sample.go': `${library(4096)}func Later() {}\n`,
      'a_test.go': `${tests('Make()')}func TestLater(*testing.T) { Later() }\n`,
      'old_test.go': null,
      'testdata/old': null,
    };
    const files = { ...MODULE, 'a_test.go': head['a_test.go'] };
    const { config } = await discoverBenchmarks(null, { paths: Object.keys(files), read: async (path) => files[path] });
    const { run } = await pipelineIn('process');
    const request = { snippet: null, suite: { name: 'go', params: {} }, config };
    const { comparisons, warnings, failures } = await run(repository(base, head), '', { request });
    expect([failures, warnings]).toEqual([[], []]);
    const [time, allocated] = comparisons[0].results;
    expect(time.name).toBe('a_test.go > BenchmarkMake');
    expect(time.ratio).toBeGreaterThan(2);
    expect(allocated).toMatchObject({ metric: 'allocated', base: 64, head: 4096 });
  });
});
