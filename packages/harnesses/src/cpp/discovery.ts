import { argument, sourcesWith, suitesOf } from '../common/command-suite.js';
import type { FindSuites } from '../language.js';

const LINKS_LIBRARY = /target_link_libraries\s*\(\s*([\w.+-]+)\s[^)]*?(?<![\w-])benchmark(::benchmark)?(_main)?[\s)]/gi;
const SWITCH = /\boption\s*\(\s*(\w*BENCH\w*)/gi;

/** No official image has both a C++ compiler and CMake. This one has the compiler, and a way to get CMake. */
const IMAGE = 'python:3';
const CMAKE = '.perfbot/tools/cmake/data/bin/cmake';
const SETTINGS =
  '-DCMAKE_BUILD_TYPE=Release -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD/.perfbot/bin"';

export const suggest: FindSuites = async (files) => {
  const lists = await sourcesWith(files, /(^|\/)CMakeLists\.txt$/, /^/);
  const [top] = lists.toSorted((a, b) => a.path.length - b.path.length);
  const text = lists.map((list) => list.text.replace(/#.*/g, '')).join('\n');
  const isExecutable = (name: string): boolean =>
    new RegExp(`add_executable\\s*\\(\\s*${name.replace(/[.+]/g, '\\$&')}[\\s)]`, 'i').test(text);
  const targets = [...new Set([...text.matchAll(LINKS_LIBRARY)].map(([, name = '']) => name))].filter(isExecutable);
  if (!top || targets.length === 0) return [];

  const switches = [...text.matchAll(SWITCH)]
    .map(([, name = '']) => name)
    .filter((name) => !name.startsWith('BENCHMARK_'));
  const sources = await sourcesWith(files, /(bench|perf).*\.(cc|cpp|cxx)$/i, /^BENCHMARK\w*\(/m);
  const build = [
    'python3 -m pip install --target .perfbot/tools cmake',
    [`${CMAKE} -S ${argument(top.folder)} -B .perfbot/build`, SETTINGS, ...switches.map((name) => `-D${name}=ON`)].join(
      ' ',
    ),
    `${CMAKE} --build .perfbot/build --parallel "$(nproc)" --target ${targets.join(' ')}`,
  ];
  const parts = targets.map((name) => ({
    name,
    build,
    files: sources.map(({ path }) => path),
    benchmark: {
      run: `.perfbot/bin/${name} --benchmark_format=json --benchmark_min_time=0.1`,
      format: 'google-benchmark',
    },
  }));
  const isInstalled = /find_package\s*\(\s*benchmark\b[^)]*REQUIRED/i.test(text);
  return suitesOf(
    'google-benchmark',
    IMAGE,
    parts,
    isInstalled ? 'Name an image that has Google Benchmark installed.' : undefined,
  );
};
