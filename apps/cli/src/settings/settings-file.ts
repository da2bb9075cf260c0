import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { readTextFile } from '../text-file.js';
import type { Environment } from './environment.js';

const MAX_BYTES = 1024 ** 2;

export const NOT_SET_UP = 'No server is set up here. To set one up, run perfbot setup.';

export function settingsPathOf(env: Environment): string {
  return resolve(
    env.PERFBOT_SETTINGS || join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'perfbot/perfbot.env'),
  );
}

/** Adds the file's settings to those of the environment, which win. Only the default file may be missing. */
export async function addSettingsFile(env: Environment): Promise<void> {
  const path = settingsPathOf(env);
  if (!env.PERFBOT_SETTINGS && !existsSync(path)) return;
  for (const [name, value] of Object.entries(parseEnv(await readSettingsText(path)))) env[name] ||= value;
}

/** None where there is no such file. */
export async function readSettingsFile(path: string): Promise<Environment> {
  return existsSync(path) ? (parseEnv(await readSettingsText(path)) as Environment) : {};
}

export async function readSettingsText(path: string): Promise<string> {
  return (await readTextFile(path, MAX_BYTES)).replace(/\r\n?/g, '\n');
}
