import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { quoted } from '../../common/shell.js';
import type { BuildSandbox } from '../../harness.js';

export const commandLine = (words: string[]): string => words.map(quoted).join(' ');

/** Runs lines of shell side by side, and fails if any does. */
export async function runAll(sandbox: StepSandbox, lines: string[]): Promise<void> {
  const script = `printf '%s\\0' "$@" | xargs -0 -r -n 1 -P "$(nproc)" sh -c`;
  await sandbox.run({ command: ['sh', '-c', script, 'perfbot', ...lines], env: {} });
}

/** For a `catch` after which another way is tried. What the machine or a limit has caused ends the build. */
export function ownFault(error: unknown): StepError {
  if (error instanceof StepError && error.reason === 'error' && error.code !== 'machine') return error;
  throw error;
}

export const failureOf = (work: Promise<unknown>): Promise<StepError | null> => work.then(() => null, ownFault);

export async function readFile({ files }: BuildSandbox, path: string): Promise<string> {
  return (await files.read(path, 64 * 1024 ** 2))?.toString() ?? '';
}
