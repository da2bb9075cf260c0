import type { BuildSandbox } from '../harness.js';

const SHOW_AND_RUN = `printf '$ %s\\n' "$1"; [ -z "$2" ] || PATH=$PWD/$2:$PATH; exec sh -ec "$1"`;

/** Runs the `build` commands of a repository's configuration, each in a shell of its own. `bin` leads their path. */
export async function runConfiguredBuild(
  sandbox: BuildSandbox,
  commands: string[],
  { bin = '', env = {} }: { bin?: string; env?: Record<string, string> } = {},
): Promise<void> {
  for (const line of commands)
    await sandbox.runScript({ command: ['sh', '-c', SHOW_AND_RUN, 'build', line, bin], env });
}
