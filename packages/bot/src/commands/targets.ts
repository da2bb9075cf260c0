import { formatTarget, LIMITS, parseTarget } from '@perfbot/command';
import type { Suite } from '@perfbot/config';
import type { Host } from '../host.js';
import { tooManyConfigTargets, unknownConfigTarget } from '../messages/config.js';
import type { RepositoryConfig } from '../repository-config.js';
import { Refusal } from './refusal.js';

/** Where something runs when no target is named: the suite's choice, the repository's, the operator's, or any worker. */
export function defaultTargets(host: Host, { place, config }: RepositoryConfig, suite: Suite | null): string[][] {
  const owner = suite?.targets?.length ? suite : null;
  const words = (owner ?? config).targets ?? [];
  if (words.length === 0) return host.defaultTargets.length > 0 ? host.defaultTargets : [[]];
  const key = owner ? `suites.${owner.name}.targets` : 'targets';
  if (words.length > LIMITS.targets) throw new Refusal(tooManyConfigTargets(place, key));
  const targets = words.map((word) => {
    const target = parseTarget(word, host.knownTags());
    if (!target) throw new Refusal(unknownConfigTarget(place, key, word, host.targetTable()));
    return target;
  });
  return [...new Map(targets.map((target) => [formatTarget(target.toSorted()), target])).values()];
}
