import { buildLine } from '@perfbot/sandbox';
import type { BuildSandbox } from '../harness.js';

/** Runs the `build` commands of a repository's configuration, each in a shell of its own. `bin` leads their path. */
export async function runConfiguredBuild(
  sandbox: BuildSandbox,
  commands: string[],
  { bin = '', env = {} }: { bin?: string; env?: Record<string, string> } = {},
): Promise<void> {
  for (const line of commands) await sandbox.runScript({ command: buildLine(line, bin), env });
}
