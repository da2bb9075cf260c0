import { z } from 'zod';
import { runConfiguredBuild } from '../../shared/configured-build.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import { script } from '../script.js';

const texts = z.record(z.string(), z.string());
const installedSchema = z.object({ isLocked: z.boolean(), hasScripts: z.boolean(), substitutes: texts });
const listingSchema = z.object({ dependencies: texts, ranInstallScripts: z.boolean() });
export type Installed = z.infer<typeof installedSchema>;
export type Listing = z.infer<typeof listingSchema>;

/** Installs and builds a repository's packages, in the usual way or by its own `commands`. */
export async function buildPackages(sandbox: BuildSandbox, commands: string[] | undefined): Promise<BuildResult> {
  const ask = async (path: string, ...args: string[]): Promise<unknown> =>
    JSON.parse(await sandbox.run(script(sandbox, path, ...args)));
  const { hasScripts, ...installed } = installedSchema.parse(
    await ask('builder/install.js', ...(commands ? ['--manager-only'] : [])),
  );
  if (commands) await runConfiguredBuild(sandbox, commands);
  else if (hasScripts) await sandbox.runScript(script(sandbox, 'builder/build.js'));
  const { dependencies, ranInstallScripts } = listingSchema.parse(await ask('builder/list-dependencies.js'));
  return { ...installed, ranInstallScripts, dependencies: installed.isLocked && !commands ? {} : dependencies };
}
