import type { Program, StepSandbox } from '@perfbot/sandbox';

/** One of the harness's own programs. */
export function script({ folders }: StepSandbox, path: string, ...args: string[]): Program {
  return { command: ['node', `${folders.tools}/${path}`, ...args], env: {} };
}
