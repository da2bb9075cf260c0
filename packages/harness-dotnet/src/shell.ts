import type { Workbench } from '@perfbot/harness';

/** Runs a script with `sh -e`, and resolves with what it printed. Its errors go to the log. */
export function shell(workbench: Workbench, script: string, ...args: string[]): Promise<string> {
  return workbench.run({ command: ['sh', '-ec', `exec >&4; ${script}`, 'perfbot', ...args], env: {} });
}

/** Empty when there is no such file. */
export function readText(workbench: Workbench, path: string): Promise<string> {
  return shell(workbench, '[ ! -f "$1" ] || cat "$1"', path);
}

/** For short texts, which fit in an argument. */
export async function writeText(workbench: Workbench, path: string, text: string): Promise<void> {
  await shell(workbench, 'printf %s "$2" > "$1"', path, text);
}
