import type { Task, Workbench } from '@perfbot/harness';
import { findSdk } from '../sdk.js';
import { shell } from '../shell.js';
import { msbuild } from './msbuild.js';

/** Builds the runner, with BenchmarkDotNet beside it, in one folder for each framework. */
export async function buildKit(workbench: Workbench, task: Task): Promise<void> {
  const { work, scratch, tools } = workbench.folders;
  const sdk = await findSdk(workbench, task);
  await shell(workbench, 'cp -R "$1/runner" "$1/msbuild" "$2"', tools, scratch);
  for (const framework of sdk.frameworks) {
    await msbuild(workbench, sdk, ['-restore', `${scratch}/runner/Perfbot.Runner.csproj`], {
      PerfbotFramework: framework,
      PerfbotOutput: `${work}/${framework}`,
      ImportDirectoryBuildProps: 'false',
      ImportDirectoryBuildTargets: 'false',
      ImportDirectoryPackagesProps: 'false',
      SatelliteResourceLanguages: 'en',
    });
  }
}
