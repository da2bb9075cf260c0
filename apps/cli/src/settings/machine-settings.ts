import { resolve } from 'node:path';
import { ConfigError, MAX_CONFIG_BYTES } from '@perfbot/config';
import { InputError } from '@perfbot/contracts';
import { isSafeForMachines, type MachineSettings, parseMachineSettings } from '@perfbot/providers';
import { readTextFile } from '../text-file.js';
import type { Environment } from './environment.js';

/** From the file that `PERFBOT_MACHINES` names. Null where it names none. */
export async function readMachineSettings(
  env: Environment,
  publicUrl: string | null,
): Promise<(MachineSettings & { serverUrl: string }) | null> {
  if (!env.PERFBOT_MACHINES) return null;
  const path = resolve(env.PERFBOT_MACHINES);
  let settings: MachineSettings;
  try {
    settings = parseMachineSettings(await readTextFile(path, MAX_CONFIG_BYTES), path);
  } catch (error) {
    throw error instanceof ConfigError ? new InputError(error.message) : error;
  }
  const serverUrl = settings.serverUrl ?? publicUrl;
  if (serverUrl !== null && isSafeForMachines(serverUrl)) return { ...settings, serverUrl };
  throw new InputError(
    `Machines get perfbot and their job from the server, so they need an https address for it${serverUrl ? `, and not ${serverUrl}` : ''}. ` +
      `Set PERFBOT_PUBLIC_URL, or server-url in ${path}.`,
  );
}
