import { basename } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { capture, variableIn, withSlashes } from '@perfbot/sandbox';
import type { Task } from '../task.js';
import { frameworkOf, OLDEST_MAJOR, requestedFrameworks } from './frameworks.js';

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

async function list(sandbox: StepSandbox, option: string): Promise<string> {
  return withSlashes((await capture(sandbox, { command: ['dotnet', option], env: {} })).output);
}

/** The side's own SDK, or else the newest of the sandbox. */
export async function findSdk(sandbox: StepSandbox, { request }: Task): Promise<Sdk> {
  const sdks = [...(await list(sandbox, '--list-sdks')).matchAll(/^(\d\S+) \[(.+)\]$/gm)];
  const pinned = basename(await variableIn(sandbox, PINNED_SDK));
  const [, version = '', parent] = sdks.find(([, one]) => one === pinned) ?? sdks.at(-1) ?? [];
  const major = Number.parseInt(version, 10);
  if (!(major >= OLDEST_MAJOR)) {
    const found = version ? `The newest is ${version}` : 'There is none';
    throw new StepError(
      `C# needs the .NET SDK ${OLDEST_MAJOR} or later, on the path or in the image that PERFBOT_DOTNET_IMAGE names. ${found}.`,
    );
  }
  const requested = requestedFrameworks(request);
  const runtimes = requested.length > 0 ? await list(sandbox, '--list-runtimes') : '';
  const installed = [...runtimes.matchAll(/^Microsoft\.NETCore\.App (\d+)\./gm)]
    .map(([, one]) => Number(one))
    .filter((one) => one < major)
    .map(frameworkOf);
  const others = requested.filter((framework) => installed.includes(framework));
  return { version, folder: `${parent}/${version}`, frameworks: [frameworkOf(major), ...others] };
}
