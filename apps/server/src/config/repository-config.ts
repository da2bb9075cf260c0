import { type ConfigPlace, decodeConfigWith, type ReadConfig, type RepositoryConfig, type RunPlan } from '@perfbot/bot';
import { inThread } from '../parsing/in-thread.js';

export const readConfig: ReadConfig = (file) => inThread('readConfig', file);

/** Throws a `Refusal` for a mistake that spoils the whole file. */
export function decodeConfig(
  place: ConfigPlace,
  file: { text: string } | 'unreadable' | null,
): Promise<RepositoryConfig> {
  return decodeConfigWith(readConfig, place, file);
}

/** The one with which a run was accepted. */
export function configOfPlan({
  configPlace,
  request,
}: Pick<RunPlan, 'configPlace' | 'request'>): Promise<RepositoryConfig> {
  return decodeConfig(configPlace, { text: request.config ?? '' });
}
