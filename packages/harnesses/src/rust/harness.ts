import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nativeSampler, SAMPLER_FILES } from '../common/native/sampler.js';
import type { SlicingHarness } from '../harness.js';
import { buildRepository, recipeOf } from './building/build.js';
import { SKIPPED_FOLDERS } from './building/project.js';
import { compileFiles } from './compiling/compile-files.js';
import { compileSnippet } from './compiling/compile-snippet.js';
import { sourcesOf } from './sources.js';
import { RUST } from './toolchain.js';
import { userFrames } from './user-frames.js';

/** This leads to the built package from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../dist/rust/${path}`, import.meta.url));

export const rustHarness: SlicingHarness = {
  entry: { key: 'rust', description: "Globs of the root files of Cargo's targets, for criterion, divan or #[bench]." },
  settings: { key: 'cargo', lists: { features: 'The features to turn on, each as feature or package/feature.' } },
  runtimes: [],
  image: { id: 'rust', name: 'rust:1', variable: 'PERFBOT_RUST_IMAGE' },
  systems: ['Linux', 'macOS'],
  toolchain: [RUST],
  files: () => ({ 'rust/runner': own('runner'), 'rust/scripts': own('scripts'), ...SAMPLER_FILES }),
  pinFolders: ({ paths }) =>
    paths
      .filter((path) => !/[!*?[{]/.test(path))
      .slice(0, 1)
      .map(posix.dirname),
  recipe: recipeOf,
  build: buildRepository,
  runner: {
    warmUp: { firstNs: 20e6, mostNs: 300e6 },
    example: 'fn parsing(c: &mut Criterion) { c.bench_function("parse", |b| b.iter(|| parse(black_box(TEXT)))); }',
    checkFor: () => null,
    compile: compileSnippet,
    files: { pattern: /\.rs$/, skippedFolders: SKIPPED_FOLDERS, compile: compileFiles },
    sourcesOf,
    samplerFor: (hasPerf) => nativeSampler(hasPerf, userFrames),
  },
};
