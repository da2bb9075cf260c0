// A repository that is itself a runtime: its `runtime` setting names the executable that its build yields.

import { basename } from 'node:path';
import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import { filesOf, type StepSandbox } from '@perfbot/sandbox';
import type { Task } from '../task.js';

/** The executable's path in the sandbox. */
export async function findRuntime(sandbox: StepSandbox, pattern: string): Promise<string> {
  const paths = await filesOf(sandbox).executables(pattern);
  if (paths.length === 1) return `${sandbox.folders.work}/${paths[0]}`;
  const count = paths.length === 0 ? 'no executable' : 'several executables';
  throw new StepError(
    `The build left ${count} at ${pattern}, which runtime in ${CONFIG_PATH} names.`,
    paths.join('\n'),
  );
}

/** Refuses a snippet that the repository's runtime can't run. */
export function checkRuntimeKind({ runtime }: Task['config'], language: string, executables: string[]): void {
  if (runtime === undefined || executables.includes(basename(runtime, '.exe'))) return;
  throw new StepError(`This repository builds ${basename(runtime)}, which can't run ${language}.`);
}
