import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import type { Task } from '../../task.js';
import { findSdk } from '../sdk.js';
import { msbuild } from './msbuild.js';

/** Builds the runner, with BenchmarkDotNet beside it, in one folder for each framework. */
export async function buildRunner(sandbox: StepSandbox, task: Task): Promise<void> {
  const { work, scratch, tools } = sandbox.folders;
  const sdk = await findSdk(sandbox, task);
  for (const name of ['runner', 'msbuild']) await filesOf(sandbox).makeFolder(`${scratch}/${name}`, `${tools}/${name}`);
  for (const framework of sdk.frameworks) {
    await msbuild(sandbox, sdk, ['-restore', `${scratch}/runner/Perfbot.Runner.csproj`], {
      PerfbotFramework: framework,
      PerfbotOutput: `${work}/${framework}`,
      ImportDirectoryBuildProps: 'false',
      ImportDirectoryBuildTargets: 'false',
      ImportDirectoryPackagesProps: 'false',
      SatelliteResourceLanguages: 'en',
    });
  }
}
