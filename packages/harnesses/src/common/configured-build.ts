import type { BuildSandbox } from '../harness.js';

/** Runs the `build` commands of a repository's configuration, each in a shell of its own. */
export async function runConfiguredBuild(sandbox: BuildSandbox, commands: string[]): Promise<void> {
  for (const line of commands) {
    await sandbox.runScript({
      command: ['sh', '-c', `printf '$ %s\\n' "$1"; exec sh -ec "$1"`, 'build', line],
      env: {},
    });
  }
}
