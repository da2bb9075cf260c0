import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rootsOf } from '@perfbot/contracts/globs';
import type { Runner, SlicingHarness } from '../harness.js';
import { buildRepository, SKIPPED_FOLDERS, TEST_FILE } from './build-repository.js';
import { compileFiles } from './compile-files.js';
import { compileSnippet } from './compile-snippet.js';
import { pprofSampler } from './sampler.js';
import { GO } from './toolchain.js';

/** This leads to the built folder from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../dist/go/${path}`, import.meta.url));

/** A package's test files compile together, and share their helpers and their data. None holds the code under test. */
function sourcesOf(globs: string[]): string[] {
  const folders = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => (/\.go}?$/.test(glob) ? posix.dirname(glob) : `${glob.replace(/\/?\**$/, '') || '.'}/**`));
  return [...new Set(folders)].flatMap((folder) =>
    ['*_test.go', 'testdata/**'].map((name) => posix.join(folder, name)),
  );
}

/** A test file that the head has renamed would clash with its successor, and data that it has dropped could still be read. */
const isOutdated = (path: string, laidOver: string[]): boolean =>
  /(^|\/)testdata\//.test(path) || laidOver.some((other) => posix.dirname(other) === posix.dirname(path));

const runner: Runner = {
  // Nothing is compiled while it runs, so only caches and the heap have to settle.
  warmUp: { firstNs: 45e6, mostNs: 300e6 },
  example: 'func BenchmarkItoa(b *testing.B) { for i := 0; i < b.N; i++ { strconv.Itoa(i) } }',
  checkFor: () => null,
  compile: compileSnippet,
  files: { pattern: TEST_FILE, skippedFolders: SKIPPED_FOLDERS, compile: compileFiles },
  sourcesOf,
  isOutdated,
  samplerFor: () => pprofSampler,
};

export const goHarness: SlicingHarness = {
  entry: { key: 'go', description: 'Globs of _test.go files. Those with no benchmarks are passed over.' },
  runtimes: [],
  image: { id: 'go', name: 'golang:1.26', variable: 'PERFBOT_GO_IMAGE' },
  systems: ['Linux', 'macOS'],
  toolchain: [GO],
  runner,

  files: () => ({ 'go/builder': own('builder'), 'go/runner': own('runner') }),

  pinFolders: ({ paths }) => rootsOf(paths).map((root) => (TEST_FILE.test(root) ? posix.dirname(root) : root)),
  recipe: ({ config, paths, request }) => [config.build, paths, request.snippet !== null],
  build: buildRepository,
};
