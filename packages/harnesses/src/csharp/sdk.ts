import { basename } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { variableIn } from '@perfbot/sandbox';
import type { Task } from '../task.js';
import { frameworkOf, OLDEST_MAJOR, requestedFrameworks } from './frameworks.js';
import { installedRuntimes, installedSdks } from './system/installed.js';

export interface Sdk {
  version: string;
  folder: string;
  /** The SDK's own framework, then the requested ones whose runtime is installed. */
  frameworks: [string, ...string[]];
}

/** For the SDK's programs: quiet, quick to start, and leaving nothing running. */
export const SDK_VARIABLES = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_UI_LANGUAGE: 'en',
  DOTNET_CLI_USE_MSBUILD_SERVER: '0',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
  DOTNET_NOLOGO: '1',
  NUGET_XMLDOC_MODE: 'skip',
  // They come precompiled, and end before optimising them again would pay. This is 5 s, in hexadecimal.
  DOTNET_TC_CallCountingDelayMs: '1388',
  DOTNET_TieredPGO: '0',
  DOTNET_gcServer: '0',
  MSBUILDDISABLENODEREUSE: '1',
};

/** The folder of the SDK that the side has pinned. */
export const PINNED_SDK = 'PERFBOT_DOTNET_SDK';

/** The side's own SDK, or else the newest of the sandbox. */
export async function findSdk(sandbox: StepSandbox, { request }: Task): Promise<Sdk> {
  const sdks = await installedSdks(sandbox);
  const pinned = basename(await variableIn(sandbox, PINNED_SDK));
  const folder = sdks.find((one) => basename(one) === pinned) ?? sdks.at(-1) ?? '';
  const version = basename(folder);
  const major = Number.parseInt(version, 10);
  if (!(major >= OLDEST_MAJOR)) {
    const found = version ? `The newest is ${version}` : 'There is none';
    throw new StepError(
      `C# needs the .NET SDK ${OLDEST_MAJOR} or later, on the path or in the image that PERFBOT_DOTNET_IMAGE names. ${found}.`,
    );
  }
  const requested = requestedFrameworks(request);
  const installed = (requested.length > 0 ? await installedRuntimes(sandbox) : [])
    .map((one) => Number.parseInt(basename(one), 10))
    .filter((one) => one < major)
    .map(frameworkOf);
  const others = requested.filter((framework) => installed.includes(framework));
  return { version, folder, frameworks: [frameworkOf(major), ...others] };
}
