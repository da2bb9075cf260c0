import { formatTarget, LIMITS } from '@perfbot/command';
import { CONFIG_PATH, type Config, ConfigError, parseConfig } from '@perfbot/config';
import type { RepositoryReader } from '@perfbot/github';
import { parseTarget } from '@perfbot/queue';
import type { Context } from '../context.js';
import { knownTags } from '../jobs/fleet.js';
import { badConfig, tooManyConfigTargets, unknownConfigTarget, unreadableConfig } from '../words/config.js';
import { Refusal } from './refusal.js';

/** Always the default branch's, which a pull request can't change. */
export async function readRepositoryConfig(reader: RepositoryReader): Promise<{ text: string | null; config: Config }> {
  const file = await reader.file(CONFIG_PATH);
  if (file === 'unreadable') throw new Refusal(unreadableConfig());
  const text = file?.text ?? null;
  try {
    return { text, config: parseConfig(text) };
  } catch (error) {
    throw error instanceof ConfigError ? new Refusal(badConfig(error.message)) : error;
  }
}

/** Where a command with no target runs: the repository's choice, or the operator's, or any worker. */
export function defaultTargets({ settings, forecaster }: Context, { targets: words = [] }: Config): string[][] {
  if (words.length === 0) return settings.defaultTargets.length > 0 ? settings.defaultTargets : [[]];
  if (words.length > LIMITS.targets) throw new Refusal(tooManyConfigTargets());
  const fleet = forecaster.fleet();
  const targets = words.map((word) => {
    const target = parseTarget(word, knownTags(fleet));
    if (!target) throw new Refusal(unknownConfigTarget(word, fleet));
    return target;
  });
  return [...new Map(targets.map((target) => [formatTarget(target.toSorted()), target])).values()];
}
