import { existsSync } from 'node:fs';
import { access, constants, mkdir, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { readSettingsText } from '../settings/settings-file.js';

export async function checkWritable(path: string): Promise<void> {
  const folder = dirname(path);
  if (existsSync(path) && !(await stat(path)).isFile())
    throw new InputError(`${path} is no file. Name another place in PERFBOT_SETTINGS.`);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new InputError(`Can't write to ${folder}: ${(error as Error).message}`);
  }
}

/** They take the place of those that the file has by these names. Its other lines stay. */
export async function saveSettings(path: string, settings: Record<string, unknown>): Promise<void> {
  const isThere = existsSync(path);
  const earlier = isThere ? (await readSettingsText(path)).trimEnd().split('\n') : [];
  const kept = earlier.filter((line) => !Object.hasOwn(settings, /^\s*(?:export\s+)?(\w+)\s*=/.exec(line)?.[1] ?? ''));
  const quoted = (value: unknown): unknown => (/[\s#]/.test(String(value)) ? `'${value}'` : value);
  const lines = [...kept, ...Object.entries(settings).map(([name, value]) => `${name}=${quoted(value)}`)];
  const file = isThere ? await realpath(path) : path;
  await writeFile(`${file}.partial`, `${lines.join('\n')}\n`, { mode: 0o600 });
  await rename(`${file}.partial`, file);
}
