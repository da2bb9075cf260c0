import type { HostEnvironment } from '@perfbot/sandbox';
import { createDockerBackend, IS_WINDOWS, lackOfLimitsAt } from '@perfbot/sandbox';
import { findEngine } from './read-settings.js';
import type { PipelineSettings } from './settings.js';

export interface SandboxChoice {
  sandbox: PipelineSettings['sandbox'];
  /** Why it is plain processes. */
  reason: string | null;
}

/** For the user's own code: containers where an engine and the image can be had, and plain processes otherwise. */
export async function chooseLocalSandbox(
  env: HostEnvironment,
  image: string,
  say: (line: string) => void,
  signal: AbortSignal,
): Promise<SandboxChoice> {
  if (IS_WINDOWS) return { sandbox: { kind: 'process' }, reason: 'perfbot has no containers on Windows.' };
  try {
    const socket = await findEngine(env);
    if (!socket) throw new Error('No container engine answers.');
    await (await createDockerBackend(socket, 'probe', { env, mayLackLimits: true })).prepare(image, say, signal);
    // Plain processes would have no limits either.
    const lack = await lackOfLimitsAt(socket);
    if (lack) say(`${lack} Using its containers without those limits.`);
    return { sandbox: { kind: 'docker', socket, mayLackLimits: lack !== null }, reason: null };
  } catch (error) {
    const reason = signal.aborted
      ? `The image was slow to pull: run \`docker pull ${image}\`.`
      : (error as Error).message;
    return { sandbox: { kind: 'process' }, reason };
  }
}
