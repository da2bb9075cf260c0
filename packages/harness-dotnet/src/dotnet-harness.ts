import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Harness } from '@perfbot/harness';
import { buildRepository } from './building/build-repository.js';
import { benchmarkProject } from './building/choose-projects.js';
import { buildKit } from './building/kit.js';
import { checkRequest } from './compiling/check-request.js';
import { compileBenchmarks } from './compiling/compile-benchmarks.js';
import { requestedFrameworks } from './frameworks.js';
import { DOTNET_SDK } from './toolchain.js';

const own = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const dotnetHarness: Harness = {
  // The build's logic is here rather than in the sandbox, and a change to it must change the recipe too.
  tools: { runner: own('runner'), msbuild: own('msbuild'), recipe: own('dist/building') },

  // The runner says when the JIT is done, so no time is needed to be on the safe side.
  warmUp: { firstNs: 100e6, mostNs: 4e9 },

  stacks: 'dotnet',

  toolchain: [DOTNET_SDK],

  pinFolders: (task) => [posix.dirname(benchmarkProject(task) || (task.config.dotnet?.projects?.[0] ?? 'src/.'))],

  kit: { recipe: ({ request }) => requestedFrameworks(request), build: buildKit },

  checkFor: (task) => (workbench) => checkRequest(workbench, task),

  recipe: (task) => [
    task.config.build,
    task.config.runtime,
    task.config.dotnet,
    benchmarkProject(task),
    requestedFrameworks(task.request),
  ],

  build: buildRepository,
  compile: compileBenchmarks,
};
