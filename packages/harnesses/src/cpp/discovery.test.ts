import { expect, test } from 'vitest';
import { discover } from './discovery.js';

const BENCHMARK = '#include <benchmark/benchmark.h>\nvoid BM_A(benchmark::State& state) {}';
const linking = (source) => `add_executable(a ${source})\ntarget_link_libraries(a PRIVATE benchmark::benchmark_main)`;

async function found(texts, reads = []) {
  const read = async (path) => reads.push(path) && texts[path];
  const suites = await discover({ paths: Object.keys(texts), read });
  return suites.map(({ name, suite }) => [name, suite.benchmarks[0].cpp, ...(suite.files ?? [])]);
}

test.each([
  ['a source of any name', { 'CMakeLists.txt': linking('odd.cc'), 'odd.cc': BENCHMARK, 'a.cc': '' }, ['odd.cc']],
  [
    'a folder of benchmarks, with its helpers',
    { 'CMakeLists.txt': '', 'a.h': '', 'bench/CMakeLists.txt': linking('b.cc'), 'bench/b.cc': BENCHMARK },
    ['bench/**'],
  ],
  [
    'no more of a folder that holds all the code',
    { 'CMakeLists.txt': linking('bench/b.cc'), 'bench/b.cc': BENCHMARK, 'bench/sort.h': '' },
    ['bench/b.cc'],
  ],
  [
    "nothing of a library's source that has benchmarks too",
    { 'CMakeLists.txt': linking('hash.cc'), 'hash.cc': BENCHMARK, 'include/hash.h': '' },
    [],
  ],
  [
    "nothing of a library's source whose name only starts like perf",
    { 'CMakeLists.txt': linking('perfect.cc'), 'perfect.cc': BENCHMARK, 'perfect.h': '' },
    [],
  ],
  ['nothing where all the code is in the benchmarks', { 'CMakeLists.txt': linking('a.cc'), 'a.cc': BENCHMARK }, []],
  [
    'benchmarks that are named after the header that they measure',
    { 'CMakeLists.txt': linking('perf/a.cc test/a.cc'), 'perf/a.cc': BENCHMARK, 'test/a.cc': BENCHMARK, 'a.h': '' },
    ['perf/a.cc', 'test/a.cc'],
  ],
  [
    'a source that has the library from a header of its own',
    { 'CMakeLists.txt': linking('a.cc'), 'a.cc': '#include "all.h"\nBENCHMARK(Sort<int>);', 'all.h': '' },
    ['a.cc'],
  ],
  [
    'sources whose names CMake works out, with a vendored library',
    {
      'CMakeLists.txt': 'file(GLOB all *.cc)\ntarget_link_libraries(a lib benchmark)',
      '[a]_bench.cc': BENCHMARK,
      'a.h': '',
      'lib/gb/include/benchmark/benchmark.h': '',
      'lib/gb/src/benchmark_register.cc': BENCHMARK,
    },
    ['[[]a?_bench.cc'],
  ],
])('shares %s', async (_, texts, files) => {
  expect(await found(texts)).toEqual([['cpp', 'CMakeLists.txt', ...files]]);
});

test.each([
  ['a source of a million empty lines', { 'CMakeLists.txt': linking('a.cc'), 'a.cc': '\n'.repeat(1e6) }],
  ['no CMake', { 'BUILD.bazel': '', 'a_benchmark.cc': BENCHMARK }],
  ['CMake only in a comment', { 'CMakeLists.txt': `# ${linking('a.cc').replace('\n', ' ')}`, 'a.cc': BENCHMARK }],
  ['benchmarks that CMake never builds', { 'CMakeLists.txt': linking('a.cc'), 'a.cc': '', 'b_bench.cc': BENCHMARK }],
  ["a dependency's", { 'extern/x/CMakeLists.txt': linking('a.cc'), 'extern/x/a.cc': BENCHMARK }],
])('finds nothing with %s', async (_, texts) => {
  expect(await found(texts)).toEqual([]);
});

test('gives each project a suite', async () => {
  const project = (name) => ({ [`${name}/CMakeLists.txt`]: linking('a.cc'), [`${name}/a.cc`]: BENCHMARK });
  expect(await found({ ...project('x'), ...project('y'), 'b.h': '' })).toEqual([
    ['cpp-x', 'x/CMakeLists.txt', 'x/a.cc'],
    ['cpp-y', 'y/CMakeLists.txt', 'y/a.cc'],
  ]);
});

test('reads little of a large repository, and still shares all that is named as a benchmark', async () => {
  const texts = { 'CMakeLists.txt': 'find_package(benchmark REQUIRED)' };
  for (let part = 0; part < 200; part++)
    Object.assign(texts, {
      [`${part}/CMakeLists.txt`]: '',
      [`${part}/a.cc`]: '',
      [`${part}/a_benchmark.cc`]: BENCHMARK,
    });
  const reads = [];
  expect((await found(texts, reads))[0]).toHaveLength(202);
  expect(reads.length).toBeLessThan(50);
});
