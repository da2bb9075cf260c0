import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, IS_WINDOWS, join, nativePath } from '../../runner/system/paths.js';

/** Where a package of `@esbuild` has its program. */
export const ESBUILD_PROGRAM = IS_WINDOWS ? 'esbuild.exe' : 'bin/esbuild';

/** On Windows, the package managers are batch files such as `npm.cmd`. */
export function findOnWindows(program: string, { PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const files = PATH.split(delimiter).flatMap((folder) =>
    folder ? ['.exe', '.cmd'].map((end) => join(folder, program + end)) : [],
  );
  return files.map(nativePath).find(existsSync);
}

export function spawnProgram(program: string, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<unknown> {
  const file = (IS_WINDOWS && findOnWindows(program, options.env ?? process.env)) || program;
  if (!file.endsWith('.cmd')) return spawnSync(file, args, options);
  // Only cmd.exe runs a batch file. In quotes it leaves alone the signs of a range, such as ^ and >.
  const words = [file, ...args].map((word) => (/^[\w./@-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`));
  return spawnSync(words.join(' '), { ...options, shell: true });
}

/** The status that tells of it, where a signal has ended the program or one of its own. */
export function statusOfSignal({ status, signal }: SpawnSyncReturns<unknown>): number | null {
  if (signal) return 128 + constants.signals[signal];
  return !IS_WINDOWS && status !== null && status > 128 && status < 160 ? status : null;
}
