import type { Config } from '@perfbot/config';
import { CONFIG_PATH } from '@perfbot/contracts';
import { Refusal } from './commands/refusal.js';
import type { ConfigPlace } from './config-place.js';
import { badConfig, unreadableConfig } from './messages/config.js';

export interface RepositoryConfig {
  place: ConfigPlace;
  /** Null when there is no file. */
  text: string | null;
  config: Config;
}

/** Gives the mistake, where there is one. */
export type ReadConfig = (file: { text: string | null; fileName: string }) => Promise<Config | string>;

/** Throws a `Refusal` for a mistake that spoils the whole file. */
export async function decodeConfigWith(
  read: ReadConfig,
  place: ConfigPlace,
  file: { text: string } | 'unreadable' | null,
): Promise<RepositoryConfig> {
  if (file === 'unreadable') throw new Refusal(unreadableConfig(place));
  const text = file?.text ?? null;
  const config = await read({ text, fileName: place.kind === 'server' ? place.name : CONFIG_PATH });
  if (typeof config === 'string') throw new Refusal(badConfig(place, config));
  return { place, text, config };
}
