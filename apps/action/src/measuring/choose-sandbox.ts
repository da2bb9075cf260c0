import { InputError } from '@perfbot/contracts';
import { chooseLocalSandbox, findEngine, type PipelineSettings } from '@perfbot/pipeline';
import { SYSTEM } from '@perfbot/sandbox';
import type { Inputs } from '../inputs.js';
import type { WorkflowRun } from '../workflow-run.js';

export async function chooseSandbox(
  { env, event, signal }: WorkflowRun,
  kind: Inputs['sandbox'],
  image: string,
  system = SYSTEM,
): Promise<PipelineSettings['sandbox']> {
  if (kind === 'process') return { kind };
  // Only a hosted runner is made for one job. On another, what a stranger's code leaves behind would meet the next.
  const isShared = env.RUNNER_ENVIRONMENT === 'self-hosted';
  // A container is Linux, so it would not measure the system that this runner was chosen for.
  if (system !== 'Linux' && (kind !== 'docker' || system === 'Windows')) {
    if (kind !== 'docker' && !isShared) return { kind: 'process' };
    throw new InputError(
      `On ${system}, code runs in no container. Set \`sandbox: process\` if it may run on the runner itself.`,
    );
  }
  if (kind === 'docker' || isShared) {
    const socket = await findEngine(env);
    if (!socket)
      throw new InputError(
        'No container engine answers. Start one, or set `sandbox: process` if the code may run on the runner itself.',
      );
    return { kind: 'docker', socket };
  }
  // A comment's run belongs to the default branch, so a failed pull must not let its code at the runner's own token.
  const socket = event === 'issue_comment' && (await findEngine(env));
  if (socket) return { kind: 'docker', socket };
  const { sandbox, reason } = await chooseLocalSandbox(env, image, console.log, signal);
  if (reason) console.log(`Using plain processes. ${reason}`);
  return sandbox;
}
