// What the `dotnet` on a sandbox's path has. On Windows its folders are read, since what it prints there has no one encoding.
import { dirname } from 'node:path';
import { capture, expand, foldersWith, IS_WINDOWS, type StepSandbox } from '@perfbot/sandbox';

async function folders(
  sandbox: StepSandbox,
  option: string,
  line: RegExp,
  under: string,
  file: string,
): Promise<string[]> {
  if (!IS_WINDOWS) {
    const { output } = await capture(sandbox, { command: ['dotnet', option], env: {} });
    return [...output.matchAll(line)].map(([, version, parent]) => `${parent}/${version}`);
  }
  const [root] = foldersWith('dotnet', sandbox.hostVariables ?? {});
  return root ? (await expand(`${root}/${under}/*/${file}`)).map(dirname) : [];
}

/** Their folders, which are named by version. The newest is last. */
export const installedSdks = (sandbox: StepSandbox): Promise<string[]> =>
  folders(sandbox, '--list-sdks', /^(\d\S+) \[(.+)\]$/gm, 'sdk', 'dotnet.dll');

export const installedRuntimes = (sandbox: StepSandbox): Promise<string[]> =>
  folders(
    sandbox,
    '--list-runtimes',
    /^Microsoft\.NETCore\.App (\S+) \[(.+)\]$/gm,
    'shared/Microsoft.NETCore.App',
    'coreclr.dll',
  );
