import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import type { Task } from '../../task.js';
import { findSdk } from '../sdk.js';
import { msbuild } from './msbuild.js';

/** Builds the runner, with BenchmarkDotNet beside it, in one folder for each framework. */
export async function buildRunner(sandbox: StepSandbox, task: Task): Promise<void> {
  const { work, scratch, tools } = sandbox.folders;
  const sdk = await findSdk(sandbox, task);
  await shell(sandbox, 'cp -R "$1/runner" "$1/msbuild" "$2"', tools, scratch);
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
