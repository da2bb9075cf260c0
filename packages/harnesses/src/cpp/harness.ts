import { fileURLToPath } from 'node:url';
import { nativeSampler, SAMPLER_FILES } from '../common/native/sampler.js';
import type { Runner, SlicingHarness } from '../harness.js';
import { buildRepository } from './building/build-repository.js';
import { compileSnippet } from './compiling/compile-snippet.js';
import { loadExecutables } from './compiling/load-executables.js';
import { userFrames } from './frames.js';
import { isCMakeLists } from './paths.js';
import { CMAKE, COMPILER } from './toolchain.js';

/** This leads to the built folder from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../dist/cpp/${path}`, import.meta.url));

const runner: Runner = {
  warmUp: { firstNs: 45e6, mostNs: 500e6 },
  example: 'void BM_Parse(benchmark::State& state) { for (auto _ : state) benchmark::DoNotOptimize(std::stoi("42")); }',
  checkFor: () => null,
  compile: compileSnippet,
  files: {
    pattern: /(^|\/)CMakeLists\.txt$|\.(cc|cpp|cxx|c\+\+|C)$/,
    skippedFolders: ['.perfbot'],
    namesPrograms: true,
    compile: loadExecutables,
  },
  sourcesOf(globs) {
    const sources = globs.filter((glob) => !isCMakeLists(glob));
    return sources.some((glob) => !glob.startsWith('!')) ? sources : [];
  },
  samplerFor: (hasPerf) => nativeSampler(hasPerf, userFrames),
};

export const cppHarness: SlicingHarness = {
  entry: {
    key: 'cpp',
    description:
      "A CMakeLists.txt, for all of its executables that use Google Benchmark, or globs of those executables' sources.",
  },
  settings: { key: 'cmake', lists: { libraries: 'The targets that a C++ snippet links, in place of all libraries.' } },
  runtimes: [],
  image: { id: 'cpp', name: 'gcc:14', variable: 'PERFBOT_CPP_IMAGE' },
  systems: ['Linux'],
  toolchain: [COMPILER, CMAKE],
  runner,
  // The build's logic is here rather than in the sandbox, and a change to it must change the recipe too.
  files: () => ({ runner: own('runner'), cmake: own('cmake'), recipe: own('building'), ...SAMPLER_FILES }),
  recipe: ({ config, paths }) => [config, paths],
  build: buildRepository,
};
