// What a build of projects takes from outside its commit.

import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import { packageVersions } from '../../common/package-versions.js';
import type { BuildResult } from '../../harness.js';
import { PACKAGES_FOLDER } from './manifest.js';

const PROJECT_FILES = ['*.*proj', '*.props', '*.targets', '*.tasks'];
const PACKAGE_OR_FLOATING = /^ {4}"[^"/]+[/][0-9][^"]*": [{]|"version": "[^"]*[*]/;

const logOf = ({ folders }: StepSandbox): string => `${folders.scratch}/tasks.log`;

/** The options with which MSBuild lists the tasks that it has run. */
export const taskLog = (sandbox: StepSandbox): string[] => [
  `-fileLoggerParameters:LogFile="${logOf(sandbox)}";Append;Verbosity=quiet;PerformanceSummary`,
];

/** The lines that match, of the files that have these names. */
async function search(sandbox: StepSandbox, names: string[], pattern: RegExp): Promise<string> {
  const found = await filesOf(sandbox).search({ names, skipped: [PACKAGES_FOLDER] }, pattern);
  return found.map(({ line }) => line).join('\n');
}

/** Whether the build has started a program, fetched a file, or run a task of the repository's own. */
async function ranPrograms(sandbox: StepSandbox): Promise<boolean> {
  const ran: string[] = (await filesOf(sandbox).read(logOf(sandbox))).match(/(?<= ms +)\w+(?= +\d+ calls)/g) ?? [];
  const own = (await search(sandbox, PROJECT_FILES, /TaskName/)).match(/(?<=TaskName\s*=\s*["'][\w.]*)\b\w+(?=["'])/g);
  return ['Exec', 'DownloadFile', ...(own ?? [])].some((task) => ran.includes(task));
}

export async function readOutsideInputs(sandbox: StepSandbox): Promise<BuildResult> {
  const lines = await search(sandbox, ['project.assets.json'], PACKAGE_OR_FLOATING);
  // NuGet takes the lowest version that fits, so only a floating one such as `8.*` moves.
  const floats = lines.includes('*');
  const hasPrograms = await ranPrograms(sandbox);
  return {
    isLocked: !floats && !hasPrograms,
    ranInstallScripts: hasPrograms,
    dependencies: floats ? packageVersions(lines, /^ +"([^"/]+)\/([^"]+)": \{/gm) : {},
    substitutes: {},
  };
}
