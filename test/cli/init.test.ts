import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@perfbot/config';
import { expect, test } from 'vitest';
import { repository, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

const perfbot = (dir, ...args) =>
  spawnSync(BIN, [...args, '--repo', dir], { env: commandEnvironment(), encoding: 'utf8' });
const configOf = (dir) => readFileSync(join(dir, '.github/perfbot.yml'), 'utf8');

const GO = 'package a\nimport "testing"\nfunc BenchmarkA(b *testing.B) {}\n';
const JMH = 'import org.openjdk.jmh.annotations.Benchmark;\nclass A {\n@Benchmark void a() {}\n}';

test('every kind of benchmark gets a suite, and doctor passes them', () => {
  const { dir } = repository({
    'go.mod': 'module a\n\ngo 1.22.1\n',
    'a_test.go': GO,
    'rust/Cargo.toml': '[package]\nname = "a"\n[[bench]]\nname = "parse"\nharness = false\n',
    'rust/benches/parse.rs': 'use criterion::Criterion;',
    'tests/test_a.py': 'def test_a(tmp_path, benchmark):\n    pass\n',
    'pyproject.toml': '[project]\nname = "a"\n',
    'CMakeLists.txt': `option(A_BUILD_BENCHMARKS "" OFF)\nadd_executable(speed speed.cc)\nadd_executable(app app.cc)
      target_link_libraries(speed PRIVATE a benchmark::benchmark_main)\ntarget_link_libraries(app a) # benchmark)`,
    'speed.cc': '#include <benchmark/benchmark.h>\n',
    'pom.xml': '<module>java</module><artifactId>jmh-core</artifactId>',
    'java/pom.xml': '<project/>',
    'java/src/main/java/A.java': JMH,
    'Speed/Speed.csproj': '<PackageReference Include="BenchmarkDotNet" />',
  });
  writeFiles(dir, { 'src/uncommitted.bench.ts': "import { bench } from 'vitest';\nbench('a', () => {});" });

  const { suites } = JSON.parse(perfbot(join(dir, 'rust'), 'init', '--json').stdout);
  expect(suites).toEqual(['javascript', 'Speed', 'go', 'rust', 'python', 'cpp', 'jmh']);
  const [, , go, rust, pytest, google, jmh] = parseConfig(configOf(dir)).suites;
  expect(go.benchmarks[0].go).toContain('**/*_test.go');
  expect(rust.benchmarks[0].rust).toEqual(['rust/benches/parse.rs']);
  expect(pytest.benchmarks).toMatchObject([{ python: ['tests/test_a.py'] }]);
  expect(google).toMatchObject({ files: ['speed.cc'], benchmarks: [{ cpp: ['CMakeLists.txt'] }] });
  expect(jmh.benchmarks[0].jmh).toEqual(['java/src/main/java/A.java']);

  const { checks } = JSON.parse(perfbot(dir, 'doctor', '--json').stdout);
  expect(checks.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
});

test('only --force replaces a configuration, and no benchmarks give an example that works', () => {
  const { dir } = repository({ '.github/perfbot.yml': 'targets: arm\n' });
  expect(perfbot(dir, 'init')).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(configOf(dir)).toBe('targets: arm\n');

  expect(perfbot(dir, 'init', '--force')).toMatchObject({ status: 0, stdout: expect.stringContaining('an example') });
  expect(parseConfig(configOf(dir))).toEqual({ suites: [], brokenSuites: [] });
  const example = configOf(dir).split('\n\n')[1].replace(/^# /gm, '');
  expect(parseConfig(example)).toMatchObject({ suites: [{ name: 'speed' }], brokenSuites: [] });
});
