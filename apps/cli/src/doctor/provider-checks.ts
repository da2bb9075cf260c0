import { formatTarget } from '@perfbot/command';
import { connectProvider, isLoopback, type MachineTarget } from '@perfbot/providers';
import { checkTargetEnv } from '../services/check-target-env.js';
import type { Environment } from '../settings/environment.js';
import { readMachineSettings } from '../settings/machine-settings.js';
import { httpUrl } from '../settings/setting-kinds.js';
import { type Check, type Finding, only } from './check.js';

/** No server has it, so no list holds a machine. */
const INSTALLATION = 'perfbot-doctor';

/** Asks each target's provider whether it would make a machine. None is made. */
export async function providerChecks(env: Environment): Promise<Check[]> {
  const name = 'machines on demand';
  const publicUrl = httpUrl.safeParse(env.PERFBOT_PUBLIC_URL).data ?? null;
  const settings = await readMachineSettings(env, publicUrl).catch((error: Error) => error);
  if (settings instanceof Error) return [{ name, run: () => only('failed', settings.message) }];
  if (settings === null) return [];

  const { targets, serverUrl, maxMachines, hoursPerDay, lifetimeSeconds } = settings;
  async function check(target: MachineTarget): Promise<Finding[]> {
    const context = { installation: INSTALLATION, serverUrl, env, signal: new AbortController().signal };
    const machine = {
      name: `${INSTALLATION}-0`,
      tags: target.tags,
      token: '',
      deadline: Date.now() + lifetimeSeconds * 1000,
    };
    return only('ok', await (await connectProvider(target, context)).check(machine));
  }
  const limits = only(
    'ok',
    `Up to ${maxMachines} at once, for ${hoursPerDay} hours a day. They reach the server at ${serverUrl}.`,
  );
  // An executable may well start processes on this machine.
  const isOutOfReach = isLoopback(serverUrl) && targets.some(({ target }) => target.provider !== 'executable');
  const warning = only('warning', `No other machine can reach ${serverUrl}. Set server-url to an https address.`);
  return [
    { name, run: () => (isOutOfReach ? [...limits, ...warning] : limits) },
    ...targets.map((entry) => ({
      name: `${formatTarget(entry.target.tags)}, from ${entry.target.provider}`,
      run: () => checkTargetEnv(entry).then(() => check(entry.target)),
    })),
  ];
}
