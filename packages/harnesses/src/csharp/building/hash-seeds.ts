import { StepError } from '@perfbot/contracts';
import { nativePath, type StepSandbox } from '@perfbot/sandbox';
import { csc, quoteErrors } from '../compiling/csc.js';
import type { Sdk } from '../sdk.js';

/** A sandbox whose .NET programs all hash alike, so that the same source always builds the same program. */
export async function withFixedHashSeeds(sandbox: StepSandbox, sdk: Sdk): Promise<StepSandbox> {
  const { scratch, tools } = sandbox.folders;
  const hook = `${scratch}/Perfbot.StartupHook.dll`;
  const errors = await csc(sandbox, sdk, [
    ...['-target:library', `-out:"${hook}"`, `"${tools}/msbuild/StartupHook.cs"`],
    `-reference:"${sdk.folder}/ref/netstandard.dll"`,
  ]);
  if (errors.length > 0) throw new StepError("This SDK can't compile the start-up hook.", quoteErrors(errors, '', ''));
  const DOTNET_STARTUP_HOOKS = nativePath(hook);
  return { ...sandbox, run: ({ command, env }) => sandbox.run({ command, env: { ...env, DOTNET_STARTUP_HOOKS } }) };
}
