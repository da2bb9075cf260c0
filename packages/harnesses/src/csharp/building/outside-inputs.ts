// What a build of projects takes from outside its commit.

import type { StepSandbox } from '@perfbot/sandbox';
import { packageVersions } from '../../common/package-versions.js';
import { shell } from '../../common/shell.js';
import type { BuildResult } from '../../harness.js';
import { OUTPUT_FOLDER } from './manifest.js';

const PROJECT_FILES = `\\( -name '*.*proj' -o -name '*.props' -o -name '*.targets' \\)`;
const PROGRAMS = '<(Exec|DownloadFile|UsingTask|PreBuildEvent|PostBuildEvent)[[:space:]>]';
const PACKAGE = '^    "[^"/]+/[0-9][^"]*": [{]';
const FLOATING = '"version": "[^"]*[*]';

/** The lines that match, of the files that `find` chooses. */
function search(sandbox: StepSandbox, files: string, pattern: string): Promise<string> {
  return shell(sandbox, `find . ${files} -type f -exec grep -ahE "$1" {} + || true`, pattern);
}

/** Whether a project starts programs of its own, or fetches files. */
export async function runsPrograms(sandbox: StepSandbox): Promise<boolean> {
  return (await search(sandbox, `-path ./${OUTPUT_FOLDER} -prune -o ${PROJECT_FILES}`, PROGRAMS)) !== '';
}

/** NuGet takes the lowest version that fits, so only a floating one such as `8.*` moves. */
export async function readRestored(sandbox: StepSandbox): Promise<Pick<BuildResult, 'isLocked' | 'dependencies'>> {
  const lines = await search(sandbox, '-name project.assets.json', `${PACKAGE}|${FLOATING}`);
  if (!lines.includes('*')) return { isLocked: true, dependencies: {} };
  return { isLocked: false, dependencies: packageVersions(lines, /^ +"([^"/]+)\/([^"]+)": \{/gm) };
}
