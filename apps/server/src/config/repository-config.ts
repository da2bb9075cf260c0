import { CONFIG_PATH, type Config, ConfigError, parseConfig } from '@perfbot/config';
import type { ConfigPlace } from '@perfbot/store';
import { Refusal } from '../commands/refusal.js';
import { badConfig, unreadableConfig } from '../words/config.js';

export interface RepositoryConfig {
  place: ConfigPlace;
  /** Null when there is no file. */
  text: string | null;
  config: Config;
}

/** Throws a `Refusal` for a mistake that spoils the whole file. */
export function decodeConfig(place: ConfigPlace, file: { text: string } | 'unreadable' | null): RepositoryConfig {
  if (file === 'unreadable') throw new Refusal(unreadableConfig(place));
  const text = file?.text ?? null;
  try {
    return { place, text, config: parseConfig(text, place.kind === 'server' ? place.name : CONFIG_PATH) };
  } catch (error) {
    throw error instanceof ConfigError ? new Refusal(badConfig(place, error.message)) : error;
  }
}
