import type { Program, Workbench } from '@perfbot/harness';

/** One of the harness's own programs. */
export function script({ folders }: Workbench, path: string, ...args: string[]): Program {
  return { command: ['node', `${folders.tools}/${path}`, ...args], env: {} };
}
