import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Runner, SlicingHarness } from '../harness.js';
import { buildRepository } from './building/build-repository.js';
import { buildRunner } from './building/build-runner.js';
import { checkRequest, RUNTIMES } from './compiling/check-request.js';
import { compileBenchmarks } from './compiling/compile-benchmarks.js';
import { requestedFrameworks } from './frameworks.js';
import { eventPipeSampler, perfSampler } from './profiling/samplers.js';
import { DOTNET_SDK } from './toolchain.js';

/** This leads to the built folder from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../dist/csharp/${path}`, import.meta.url));

const runner: Runner = {
  // The runner says when the JIT is done, so no time is needed to be on the safe side.
  warmUp: { firstNs: 100e6, mostNs: 4e9 },
  example: 'public class Benchmarks { [Benchmark] public int Parse() => int.Parse("42"); }',
  prebuild: { recipe: ({ request }) => requestedFrameworks(request), build: buildRunner },
  checkFor: (task) => (sandbox) => checkRequest(sandbox, task),
  compile: compileBenchmarks,

  // At the root, the project's folder would take in the code under test.
  sourcesOf: (projects) => projects.map(posix.dirname).flatMap((folder) => (folder === '.' ? [] : `${folder}/**/*.cs`)),

  // perf sees native code too, and needn't wait for a safe point. EventPipe needs nothing of the machine.
  samplerFor: (hasPerf) => (hasPerf ? perfSampler : eventPipeSampler),
};

export const csharpHarness: SlicingHarness = {
  entry: { key: 'benchmarkdotnet', description: 'A project that uses BenchmarkDotNet.' },
  settings: { key: 'dotnet', lists: { projects: 'The projects that a C# snippet sees, in place of all libraries.' } },
  runtimes: RUNTIMES,
  image: { id: 'csharp', name: 'mcr.microsoft.com/dotnet/sdk:10.0', variable: 'PERFBOT_DOTNET_IMAGE' },
  systems: ['Linux', 'macOS', 'Windows'],
  toolchain: [DOTNET_SDK],
  runner,

  // The build's logic is here rather than in the sandbox, and a change to it must change the recipe too.
  files: () => ({ runner: own('runner'), msbuild: own('msbuild'), recipe: own('building') }),

  pinFolders: ({ paths, config }) => [posix.dirname(paths[0] ?? config.settings?.projects?.[0] ?? 'src/.')],
  recipe: ({ config, paths, request }) => [config, paths, requestedFrameworks(request)],
  build: buildRepository,
};
