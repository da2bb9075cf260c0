// The small jobs around a profiled launch, all in one folder of the box's scratch space.
import type { Stage } from '../stage.js';
import { createWorkbench } from '../workbench.js';

/** It holds one launch's files at a time. */
export const FOLDER = 'perfbot-profile';
export const MAX_FILE_BYTES = 256 * 1024 ** 2;

/** Runs a command of ours in a side's box. `subject` starts the sentence that explains a failure. */
export type Errand<Value = unknown> = (subject: string, command: string[]) => Promise<Value>;

/** For a box in which nothing else runs. It resolves with what the command wrote to descriptor 4. */
export function errandIn({ launcher }: Stage): Errand<string> {
  const options = { ...launcher, scratch: '', seconds: launcher.callSeconds, env: {}, log: () => {} };
  return (subject, command) => createWorkbench({ ...options, subject }).run({ command, env: {} });
}

export const shell = (script: string, ...args: string[]): string[] => ['sh', '-c', script, 'perfbot', ...args];

export const pathOf = ({ launcher }: Stage, file = ''): string => `${launcher.box.folders.scratch}/${FOLDER}/${file}`;

export async function emptyFolder(stage: Stage, errand: Errand = errandIn(stage)): Promise<void> {
  await errand('Making room for the profile', shell('rm -rf "$1" && mkdir "$1"', pathOf(stage)));
}

export async function readText(stage: Stage, file: string): Promise<string> {
  return (await stage.scratch.read(`${FOLDER}/${file}`, MAX_FILE_BYTES, 'The profile'))?.toString() ?? '';
}
