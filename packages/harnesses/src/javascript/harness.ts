import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Runner, SlicingHarness } from '../harness.js';
import { benchmarkGlobs, buildRepository } from './building/build-repository.js';
import { compileFiles } from './compiling/compile-files.js';
import { checkSyntax, compileSnippet, RUNTIMES } from './compiling/compile-snippet.js';
import { v8Sampler } from './profiling/v8-profile.js';
import { NODE_TOOLCHAIN } from './toolchain.js';

const LIBRARIES = ['esbuild', 'esbuild-wasm', 'picomatch', 'yaml'];
const NATIVE_ESBUILD = `@esbuild/${process.platform}-${process.arch}`;

/** This leads to the built package from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const library = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
/** A machine that has perfbot from a server of another kind has only the WebAssembly build. */
const isInstalled = (name: string): boolean =>
  (createRequire(import.meta.url).resolve.paths(name) ?? []).some((folder) => existsSync(join(folder, name)));

const runner: Runner = {
  warmUp: { firstNs: 150e6, mostNs: 2e9 },
  example: "bench('parse', () => parse(text));",
  // Only a runtime's build takes long enough to be worth it.
  checkFor: (task) => (task.config.runtime ? (sandbox) => checkSyntax(sandbox, task) : null),
  compile: compileSnippet,
  files: { pattern: /\.[cm]?[jt]sx?$/, skippedFolders: ['node_modules'], compile: compileFiles },
  sourcesOf: (globs) => globs,
  samplerFor: () => v8Sampler,
};

export const javascriptHarness: SlicingHarness = {
  entry: {
    key: 'javascript',
    description: "Globs of files for perfbot's harness, vitest, mitata, benchmark.js or tinybench.",
  },
  runtimes: RUNTIMES,
  image: { id: 'javascript', name: 'node:22-bookworm', variable: 'PERFBOT_NODE_IMAGE' },
  systems: ['Linux', 'macOS', 'Windows'],
  toolchain: NODE_TOOLCHAIN,
  runner,

  files: () => ({
    'package.json': own('package.json'),
    builder: own('dist/javascript/builder'),
    runner: own('dist/javascript/runner'),
    ...Object.fromEntries(
      [...LIBRARIES, ...[NATIVE_ESBUILD].filter(isInstalled)].map((name) => [`node_modules/${name}`, library(name)]),
    ),
  }),

  recipe: (task) => [task.config.build, task.config.runtime, benchmarkGlobs(task)],
  build: buildRepository,
};
