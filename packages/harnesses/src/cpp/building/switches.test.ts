import { expect, test } from 'vitest';
import { optionsIn, switchesFor } from './switches.js';

const WISH = { benchmarks: true, tests: false };

test.each([
  [
    'ON',
    'SPDLOG_BUILD_BENCH WITH_BENCHMARK RE2_BENCHMARK buildBenchmarks A_ENABLE_PERF_TESTS BENCHMARKS_ENABLED SKIP_TESTS',
  ],
  ['OFF', 'BUILD_TESTING A_BUILD_EXAMPLES A_DISABLE_BENCHMARKS'],
  [
    undefined,
    'USE_SYSTEM_BENCHMARK BENCHMARK_ENABLE_TESTING BUILD_CUDA_BENCHMARKS BENCH_WITH_BOOST WORKBENCH A_LATEST',
  ],
])('sets to %s: %s', (value, names) => {
  const set = switchesFor(names.split(' '), names, WISH);
  expect(names.split(' ').filter((name) => set[name] !== value)).toEqual([]);
});

test("switches a dependency's tests off, and never its benchmarks on", () => {
  const options = ['mine_BUILD_BENCH', 'THEIRS_BENCHMARKS', 'THEIRS_TESTS'];
  const scripts = 'option($' + '{PROJECT_NAME}_BUILD_BENCH "" OFF)';
  expect(switchesFor(options, scripts, WISH)).toEqual({ mine_BUILD_BENCH: 'ON', THEIRS_TESTS: 'OFF' });
});

test('finds options that are declared, or only tested', () => {
  const scripts = 'OPTION( A "" ON)\ncmake_dependent_option(B "" ON A OFF)\nif(X AND BUILD_BENCHMARKS)\nif(BENCHMARKS)';
  expect(optionsIn(scripts)).toEqual(['A', 'B', 'BUILD_BENCHMARKS']);
});
