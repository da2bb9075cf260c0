import type { Program, StepSandbox } from '@perfbot/sandbox';
import { findRuntime } from '../common/own-runtime.js';
import type { Task } from '../task.js';

/** One of the harness's own programs. */
export function script({ folders }: StepSandbox, path: string, ...args: string[]): Program {
  return { command: ['node', `${folders.tools}/${path}`, ...args], env: {} };
}

/** As `script`, on the Node that is being measured. */
export type OnNode = (script: string, ...args: string[]) => Program;

export async function nodeOf(sandbox: StepSandbox, { config: { runtime } }: Task): Promise<OnNode> {
  const node = runtime ? await findRuntime(sandbox, runtime) : 'node';
  return (path, ...args) => ({ command: script(sandbox, path, ...args).command.with(0, node), env: {} });
}

/** Code that loads nothing from a runtime's repository still runs on it. */
export const runnerFlags = ({ config }: Task): string[] => (config.runtime ? ['--own-runtime'] : []);
