import type { Config } from '@perfbot/config';
import { CONFIG_PATH } from '@perfbot/contracts';
import { Refusal } from '../commands/refusal.js';
import { badConfig, unreadableConfig } from '../messages/config.js';
import { inThread } from '../parsing/in-thread.js';
import type { ConfigPlace, RunPlan } from '../store/index.js';

export interface RepositoryConfig {
  place: ConfigPlace;
  /** Null when there is no file. */
  text: string | null;
  config: Config;
}

/** Throws a `Refusal` for a mistake that spoils the whole file. */
export async function decodeConfig(
  place: ConfigPlace,
  file: { text: string } | 'unreadable' | null,
): Promise<RepositoryConfig> {
  if (file === 'unreadable') throw new Refusal(unreadableConfig(place));
  const text = file?.text ?? null;
  const config = await inThread('readConfig', { text, fileName: place.kind === 'server' ? place.name : CONFIG_PATH });
  if (typeof config === 'string') throw new Refusal(badConfig(place, config));
  return { place, text, config };
}

/** The one with which a run was accepted. */
export function configOfPlan({
  configPlace,
  request,
}: Pick<RunPlan, 'configPlace' | 'request'>): Promise<RepositoryConfig> {
  return decodeConfig(configPlace, { text: request.config ?? '' });
}
