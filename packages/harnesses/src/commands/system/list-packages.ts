import { IS_WINDOWS, type StepSandbox } from '@perfbot/sandbox';
import { packageVersions } from '../../common/package-versions.js';
import { shell } from '../../common/shell.js';
import type { Language } from '../../language.js';

/** The versions of what a suite's own build has left. That takes a shell, so on Windows the sides are only built together. */
export async function listPackages(
  sandbox: StepSandbox,
  languages: readonly Language[],
): Promise<Record<string, string>> {
  const versions: Record<string, string> = {};
  for (const { name, installedPackages: list } of IS_WINDOWS ? [] : languages)
    if (list) Object.assign(versions, packageVersions(await shell(sandbox, list.script), list.pattern, ` (${name})`));
  return versions;
}
