import { formatTarget } from '@perfbot/command';
import { InputError } from '@perfbot/contracts';
import type { MachineSettings } from '@perfbot/providers';
import { readWorkerMachine } from '../settings/worker-settings.js';

/** Reads a target's `env` as its worker will. Otherwise each job would pay for three machines to find the mistake. */
export async function checkTargetEnv({ target, env }: MachineSettings['targets'][number]): Promise<void> {
  // The engine and the files are the machine's, and can't be looked for here.
  const sandbox = (env.PERFBOT_SANDBOX || 'docker').replace(/^docker$/, 'process');
  await readWorkerMachine({ ...env, PERFBOT_SANDBOX: sandbox, PERFBOT_CA_BUNDLE: '' }).catch((error: Error) => {
    throw new InputError(`PERFBOT_MACHINES, in the env of ${formatTarget(target.tags)}: ${error.message}`);
  });
}
