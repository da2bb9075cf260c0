// What a build of projects takes from outside its commit.

import type { StepSandbox } from '@perfbot/sandbox';
import { packageVersions } from '../../common/package-versions.js';
import { readText, shell } from '../../common/shell.js';
import type { BuildResult } from '../../harness.js';
import { PACKAGES_FOLDER } from './manifest.js';

const PROJECT_FILES = `\\( -name '*.*proj' -o -name '*.props' -o -name '*.targets' -o -name '*.tasks' \\)`;
const PACKAGE = '^    "[^"/]+/[0-9][^"]*": [{]';
const FLOATING = '"version": "[^"]*[*]';

const logOf = ({ folders }: StepSandbox): string => `${folders.scratch}/tasks.log`;

/** The options with which MSBuild lists the tasks that it has run. */
export const taskLog = (sandbox: StepSandbox): string[] => [
  `-fileLoggerParameters:LogFile="${logOf(sandbox)}";Append;Verbosity=quiet;PerformanceSummary`,
];

/** The lines that match, of the files that `find` chooses. */
function search(sandbox: StepSandbox, files: string, pattern: string): Promise<string> {
  return shell(
    sandbox,
    `find . -name ${PACKAGES_FOLDER} -prune -o ${files} -type f -exec grep -ahE "$1" {} + || true`,
    pattern,
  );
}

/** Whether the build has started a program, fetched a file, or run a task of the repository's own. */
async function ranPrograms(sandbox: StepSandbox): Promise<boolean> {
  const ran: string[] = (await readText(sandbox, logOf(sandbox))).match(/(?<= ms +)\w+(?= +\d+ calls)/g) ?? [];
  const own = (await search(sandbox, PROJECT_FILES, 'TaskName')).match(/(?<=TaskName\s*=\s*["'][\w.]*)\b\w+(?=["'])/g);
  return ['Exec', 'DownloadFile', ...(own ?? [])].some((task) => ran.includes(task));
}

export async function readOutsideInputs(sandbox: StepSandbox): Promise<BuildResult> {
  const lines = await search(sandbox, '-name project.assets.json', `${PACKAGE}|${FLOATING}`);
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
