import { formatTarget, LIMITS } from '@perfbot/command';
import type { Suite } from '@perfbot/config';
import { parseTarget } from '@perfbot/queue';
import { Refusal } from '../commands/refusal.js';
import type { RepositoryConfig } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { knownTags } from '../jobs/fleet.js';
import { tooManyConfigTargets, unknownConfigTarget } from '../messages/config.js';

/** Where something runs when no target is named: the suite's choice, the repository's, the operator's, or any worker. */
export function defaultTargets(
  { settings, forecaster }: Context,
  { place, config }: RepositoryConfig,
  suite: Suite | null,
): string[][] {
  const owner = suite?.targets?.length ? suite : null;
  const words = (owner ?? config).targets ?? [];
  if (words.length === 0) return settings.defaultTargets.length > 0 ? settings.defaultTargets : [[]];
  const key = owner ? `suites.${owner.name}.targets` : 'targets';
  if (words.length > LIMITS.targets) throw new Refusal(tooManyConfigTargets(place, key));
  const fleet = forecaster.fleet();
  const targets = words.map((word) => {
    const target = parseTarget(word, knownTags(fleet));
    if (!target) throw new Refusal(unknownConfigTarget(place, key, word, fleet));
    return target;
  });
  return [...new Map(targets.map((target) => [formatTarget(target.toSorted()), target])).values()];
}
