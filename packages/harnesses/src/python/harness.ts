import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Runner, SlicingHarness } from '../harness.js';
import { buildRepository } from './building/build-repository.js';
import { importsOfSnippet } from './building/needs.js';
import { SKIPPED_FOLDERS } from './building/places.js';
import { foldersAbove } from './imports.js';
import { filePrograms, snippetProgram } from './programs.js';
import { timerSampler } from './sampler.js';
import { PYTHON, USUAL_VERSION } from './toolchain.js';

const own = (path: string): string => fileURLToPath(new URL(`../../dist/python/${path}`, import.meta.url));

const positive = (globs: string[]): string[] => globs.filter((glob) => !glob.startsWith('!'));

/** A conftest.py above a benchmark holds its fixtures. */
function sourcesOf(globs: string[]): string[] {
  const folders = positive(globs).flatMap((glob) => foldersAbove(glob.endsWith('.py') ? glob : `${glob}/`));
  return [...new Set(folders.map((folder) => `${folder}conftest.py`)), ...globs];
}

const runner: Runner = {
  // The interpreter specialises a function within its first few calls.
  warmUp: { firstNs: 15e6, mostNs: 1e9 },
  example: 'def test_parse(benchmark):\n    benchmark(parse, text)',
  checkFor: () => null,
  compile: snippetProgram,
  files: { pattern: /(?<!(^|\/)(conftest|__init__))\.py$/, skippedFolders: SKIPPED_FOLDERS, compile: filePrograms },
  sourcesOf,
  samplerFor: () => timerSampler,
};

export const pythonHarness: SlicingHarness = {
  entry: { key: 'python', description: 'Globs of files for pytest-benchmark or pytest-codspeed.' },
  runtimes: [],
  image: { id: 'python', name: `python:${USUAL_VERSION}`, variable: 'PERFBOT_PYTHON_IMAGE' },
  systems: ['Linux', 'macOS'],
  toolchain: [PYTHON],
  runner,
  files: () => ({ 'python/builder': own('builder'), 'python/runner': own('runner') }),
  pinFolders: ({ paths }) => [...new Set(positive(paths).map((glob) => posix.dirname(glob.replace(/[*?[{].*/, '_'))))],
  recipe: (task) => [task.config.build, task.paths, importsOfSnippet(task)],
  build: buildRepository,
};
