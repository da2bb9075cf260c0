import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { executable, nativePath } from '@perfbot/sandbox';
import { SDK_VARIABLES, type Sdk } from '../sdk.js';

/** What a repository asks of its own developers' builds, and which would only slow or stop this one. */
const PROPERTIES = {
  Configuration: 'Release',
  UseSharedCompilation: 'false',
  UseAppHost: 'false',
  TreatWarningsAsErrors: 'false',
  WarningsAsErrors: '',
  MSBuildTreatWarningsAsErrors: 'false',
  MSBuildWarningsAsErrors: '',
  RunAnalyzers: 'false',
  EnableNETAnalyzers: 'false',
  EnforceCodeStyleInBuild: 'false',
  GenerateDocumentationFile: 'false',
  ProduceReferenceAssembly: 'false',
  NuGetAudit: 'false',
  RestoreLockedMode: 'false',
  GeneratePackageOnBuild: 'false',
  EnablePackageValidation: 'false',
  PublishAot: 'false',
  PublishTrimmed: 'false',
  // Version stamps want the history, and a checkout has one commit.
  EnableSourceControlManagerQueries: 'false',
  EnableSourceLink: 'false',
  DeterministicSourcePaths: 'false',
  MinVerSkip: 'true',
  NBGV_GitEngine: 'Disabled',
  DisableGitVersionTask: 'true',
};

/** Makes any text a literal, in an attribute or on the command line. */
export function literal(text: string): string {
  return text.replace(/[%$@';?*&<>",\n\r\t]/g, (one) => `%${one.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Calls the SDK's MSBuild directly, so that a global.json can't ask for an SDK that isn't there. */
export async function msbuild(
  sandbox: StepSandbox,
  sdk: Sdk,
  args: string[],
  properties: Record<string, string>,
): Promise<void> {
  const settings = Object.entries({ ...PROPERTIES, ...properties }).map(
    ([name, value]) => `-p:${name}=${literal(value)}`,
  );
  const options = ['-nologo', '-noAutoResponse', '-nodeReuse:false', '-terminalLogger:off', '-verbosity:minimal'];
  await sandbox.run({
    command: ['dotnet', 'exec', `${sdk.folder}/MSBuild.dll`, ...options, ...settings, ...args],
    env: { ...SDK_VARIABLES, DOTNET_HOST_PATH: nativePath(posix.join(sdk.folder, '../..', executable('dotnet'))) },
  });
}

/** Writes a file that lists projects of the checkout as `PerfbotProject` items, and returns its path. */
export function listProjects(sandbox: StepSandbox, paths: string[]): Promise<string> {
  const items = paths.map((path) => `<PerfbotProject Include="${literal(`${sandbox.folders.work}/${path}`)}" />`);
  return sandbox.write(
    `projects-${randomUUID()}.props`,
    `<Project><ItemGroup>\n${items.join('\n')}\n</ItemGroup></Project>\n`,
  );
}
