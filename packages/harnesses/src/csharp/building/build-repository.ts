import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf, withSlashes } from '@perfbot/sandbox';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { findRuntime } from '../../common/own-runtime.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { findSdk } from '../sdk.js';
import { explainFailure } from './build-errors.js';
import { withFixedHashSeeds } from './hash-seeds.js';
import { layHost, runHost } from './host-project.js';
import { type Manifest, writeManifest } from './manifest.js';
import { readOutsideInputs, taskLog } from './outside-inputs.js';
import type { Benchmarks } from './overrides.js';
import { installPackages } from './packages.js';
import { planBuild } from './plan-build.js';

/** Builds what the benchmarks need from the repository: its runtime, its libraries, or its project of benchmarks. */
export async function buildRepository(bare: BuildSandbox, task: Task): Promise<BuildResult> {
  const { config, request } = task;
  const sandbox = await installPackages(bare, task);
  const sdk = await findSdk(sandbox, task);
  if (config.build) await runConfiguredBuild(sandbox, config.build);
  if (config.runtime) await findRuntime(sandbox, config.runtime);
  await layHost(sandbox);

  const plan = await planBuild(sandbox, task, sdk);
  const { projects, frameworks, warnings, benchmarks } = plan;
  const outputs: Manifest['outputs'] = {};
  if (projects.length > 0) {
    const seeded = await withFixedHashSeeds(sandbox, sdk);
    for (const framework of frameworks) {
      await runHost(seeded, sdk, plan, framework, ['-restore', ...taskLog(sandbox)]).catch((error) => {
        throw explainFailure(
          error,
          request.snippet ? { guessed: config.settings?.projects ? 0 : projects.length } : {},
        );
      });
      if (benchmarks) outputs[framework] = await readOutput(sandbox, benchmarks);
    }
  }
  await writeManifest(sandbox, { frameworks, assemblies: projects.map(({ assembly }) => assembly), outputs, warnings });
  return readOutsideInputs(sandbox);
}

async function readOutput(
  sandbox: StepSandbox,
  { project, outputFile }: Benchmarks,
): Promise<Manifest['outputs'][string]> {
  const folder = withSlashes((await filesOf(sandbox).read(outputFile)).trim());
  const own = posix.relative(sandbox.folders.work, folder || '/');
  if (own.startsWith('..')) throw new StepError(`The OutputPath of ${project.path} must lie inside the repository.`);
  return { own, project: posix.dirname(project.path) };
}
