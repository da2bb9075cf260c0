// Configuring alone, with projects that need no compiler to be found.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snippetSearch } from '../../packages/harnesses/src/cpp/building/build-for-snippet.js';
import { standInForSubmodule } from '../../packages/harnesses/src/cpp/building/configure.js';
import { configureProject } from '../../packages/harnesses/src/cpp/building/configure-project.js';
import { findProject } from '../../packages/harnesses/src/cpp/building/find-project.js';
import { scratch, writeFiles } from '../pipeline/scene.js';
import { openCheckout } from './checkout.mjs';

const project = (body, languages = 'NONE') =>
  `cmake_minimum_required(VERSION 3.16)\nproject(a ${languages})\n${body}\n`;
const SPEED = 'add_custom_target(speed)';

const SEARCH = {
  wishes: [false, true].map((tests) => ({ benchmarks: true, tests })),
  variables: {},
  choose: async (targets) => targets.filter(({ name }) => name === 'speed'),
};

async function configured(files, before = async () => false, search = SEARCH) {
  const dir = scratch();
  writeFiles(join(dir, 'work'), files);
  const { building } = await openCheckout(dir);
  const hasOwnBuild = await before(building);
  return configureProject(building, await findProject(building, ['CMakeLists.txt']), hasOwnBuild, search);
}

test('switches the tests on where the benchmarks are among them', async () => {
  const { folder } = await configured({
    'CMakeLists.txt': project(`option(A_TESTS "" OFF)\nif(A_TESTS)\n${SPEED}\nendif()`),
  });
  expect((await folder.cache()).get('CMAKE_BUILD_TYPE').value).toBe('Release');
});

test.for([
  ['where the benchmarks link their helpers', 'add_library(test_helpers a.cc)', 'libtest_helpers.a'],
  ['only if that can be done', 'find_package(absent CONFIG REQUIRED)', '-ltest_helpers'],
])('switches the tests on %s', async ([, tests, linked]) => {
  const body = `option(A_TESTS "" ON)\nif(A_TESTS)\n${tests}\nendif()
    add_executable(speed a.cc)\ntarget_link_libraries(speed test_helpers)`;
  const { targets } = await configured({ 'CMakeLists.txt': project(body, 'CXX'), 'a.cc': '' });
  expect(targets[0].linked).toContain(linked);
});

test('finds benchmarks that are a project apart', async () => {
  const files = { 'CMakeLists.txt': project(''), 'bench/CMakeLists.txt': project(`add_subdirectory(.. a)\n${SPEED}`) };
  expect((await configured(files)).targets).toMatchObject([{ folder: 'bench/' }]);
});

test("takes the folder that the repository's build has configured", async () => {
  const files = { 'CMakeLists.txt': project(`if(ODD)\n${SPEED}\nendif()`) };
  expect(await configured(files)).toBeNull();
  const build = ({ run }) => run({ command: ['cmake', '-B', 'out', '-DODD=ON'], env: {} }).then(() => true);
  expect((await configured(files, build)).folder.path).toBe('out');
});

test('says why a project cannot be configured', async () => {
  await expect(configured({ 'CMakeLists.txt': project('find_package(absent CONFIG REQUIRED)') })).rejects.toMatchObject(
    {
      message: expect.stringContaining('Give the suite a build'),
      excerpt: expect.stringContaining('absentConfig.cmake'),
    },
  );
});

test('uses the installed library where its own copy cannot be fetched', async () => {
  const fetches = `include(FetchContent)
    FetchContent_Declare(googlebenchmark URL /absent/benchmark.tar.gz)
    FetchContent_MakeAvailable(googlebenchmark)
    if(TARGET benchmark_main AND TARGET benchmark::benchmark)\n${SPEED}\nendif()`;
  expect((await configured({ 'CMakeLists.txt': project(fetches, 'CXX') })).folder.usesStandIn).toBe(true);
});

test("fills only an empty folder of the library's submodule", async () => {
  const dir = scratch();
  const { building } = await openCheckout(dir);
  writeFiles(join(dir, 'work'), { '.gitmodules': '[submodule "b"]\npath = b\nurl = ../../google/benchmark.git\n' });
  mkdirSync(join(dir, 'work/b'));
  expect([await standInForSubmodule(building), await standInForSubmodule(building)]).toEqual([true, false]);
});

test("gives a snippet the code of a project that has no library, and keeps the project's Google Benchmark from LTO", async () => {
  const body = `add_library(benchmark STATIC library.cc)
    add_library(benchmark::benchmark ALIAS benchmark)
    set_target_properties(benchmark PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
    add_executable(tool main.cc sum.cc speed.cc)
    target_compile_definitions(tool PRIVATE WIDE)`;
  const sources = { 'library.cc': '', 'main.cc': 'int main() {}', 'sum.cc': '', 'speed.cc': 'BENCHMARK(Sum);' };
  const { targets } = await configured(
    { 'CMakeLists.txt': project(body, 'CXX'), ...sources },
    undefined,
    snippetSearch([]),
  );
  const linked = targets[0].dependencies.flatMap((one) => one.sources.map(({ path, flags }) => [path, flags]));
  expect(Object.fromEntries(linked)).toEqual({
    'sum.cc': expect.stringContaining('-DWIDE'),
    'library.cc': expect.stringMatching(/-flto.* -fno-lto/),
  });
});
