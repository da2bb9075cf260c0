// A repository that is itself a runtime: its `runtime` setting names the executable that its build yields.

import { basename } from 'node:path';
import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import type { Task } from '../task.js';

/** With no field separators, the shell expands the pattern's stars and nothing else. */
const EXPAND = 'IFS=; for path in $1; do [ ! -f "$path" ] || [ ! -x "$path" ] || echo "$path" >&4; done';

/** The executable's path in the sandbox. */
export async function findRuntime(sandbox: StepSandbox, pattern: string): Promise<string> {
  const found = await sandbox.run({ command: ['sh', '-c', EXPAND, 'perfbot', pattern], env: {} });
  const paths = found.split('\n').filter(Boolean);
  if (paths.length === 1) return `${sandbox.folders.work}/${paths[0]}`;
  const count = paths.length === 0 ? 'no executable' : 'several executables';
  throw new StepError(`The build left ${count} at ${pattern}, which runtime in ${CONFIG_PATH} names.`, found.trim());
}

/** Refuses a snippet that the repository's runtime can't run. */
export function checkRuntimeKind({ runtime }: Task['config'], language: string, executables: string[]): void {
  if (runtime === undefined || executables.includes(basename(runtime))) return;
  throw new StepError(`This repository builds ${basename(runtime)}, which can't run ${language}.`);
}
