import { fileURLToPath } from 'node:url';
import { runConfiguredBuild } from '../common/configured-build.js';
import type { BuildResult, BuildSandbox, Harness } from '../harness.js';
import type { Language } from '../language.js';
import type { Task } from '../task.js';
import { listPackages } from './system/list-packages.js';

const NO_PACKAGES: BuildResult = { isLocked: true, ranInstallScripts: false, dependencies: {}, substitutes: {} };

const built = (name: string): string => fileURLToPath(new URL(`../../dist/commands/${name}`, import.meta.url));

/** Every job has them, since any suite may hold a command. */
export const TIMER_FILES = { 'timer.pl': built('timer.pl'), timer: built('timer') };

/** For a suite of commands and sizes, in any language. One that names no image runs in that of `usual`. */
export function createCommandHarness(languages: readonly Language[], usual: Harness): Harness {
  async function buildPackages(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
    for (const language of languages) {
      const result = await language.buildForCommands?.(sandbox, task);
      if (result) return result;
    }
    await runConfiguredBuild(sandbox, task.config.build ?? []);
    return NO_PACKAGES;
  }

  return {
    image: usual.image,
    systems: ['Linux', 'macOS', 'Windows'],
    toolchain: usual.toolchain,
    files: () =>
      Object.assign({}, ...languages.map(({ buildForCommands, harness }) => buildForCommands && harness?.files())),
    recipe: ({ config }) => ['plain', config.build],
    async build(sandbox, task) {
      const result = await buildPackages(sandbox, task);
      const left = task.config.build ? await listPackages(sandbox, languages) : {};
      return { ...result, dependencies: { ...result.dependencies, ...left } };
    },
  };
}
