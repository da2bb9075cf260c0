import { z } from 'zod';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { findRuntime } from '../../common/own-runtime.js';
import { shell } from '../../common/shell.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { script } from '../script.js';

const texts = z.record(z.string(), z.string());
const installedSchema = z.object({ isLocked: z.boolean(), hasScripts: z.boolean(), substitutes: texts });
const listingSchema = z.object({ dependencies: texts, ranInstallScripts: z.boolean() });
export type Installed = z.infer<typeof installedSchema>;
export type Listing = z.infer<typeof listingSchema>;

/** Installs and builds a repository's packages, in the usual way or by its own `commands`. */
async function buildPackages(sandbox: BuildSandbox, commands: string[] | undefined): Promise<BuildResult> {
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

export async function buildRepository(sandbox: BuildSandbox, { config }: Task): Promise<BuildResult> {
  const result = await buildPackages(sandbox, config.build);
  if (config.runtime) await findRuntime(sandbox, config.runtime);
  else await sandbox.run(script(sandbox, 'builder/link.js'));
  return result;
}

/** The image need not have Node. With no build of its own, a package gets the usual one. */
export async function buildForCommands(sandbox: BuildSandbox, task: Task): Promise<BuildResult | null> {
  const version = await shell(
    sandbox,
    '[ ! -f package.json ] || ! command -v node >/dev/null || node --version 2>/dev/null || true',
  );
  if (version && !task.config.build) return buildRepository(sandbox, task);
  // An image's Node may be too old for perfbot's own programs, and good enough for the commands.
  return Number.parseInt(version.slice(1), 10) >= 18 ? buildPackages(sandbox, task.config.build) : null;
}
