import { ARCHITECTURES, CLOUDS, CPU_FAMILIES, LIMITS, MAKERS, nearest, parseTarget, SYSTEMS } from '@perfbot/command';
import type { Config } from '@perfbot/config';
import { target } from '../settings/setting-kinds.js';
import { type Finding, only } from './check.js';
import type { Locate } from './locate.js';

const KNOWN_TAGS = [...ARCHITECTURES, ...MAKERS, ...SYSTEMS, ...CPU_FAMILIES, ...CLOUDS];

function checkWord(word: string, place: string): Finding[] {
  const tags = target.safeParse(word).data;
  if (!tags) {
    const fix = 'Join the tags of one machine with _, as in linux_arm64, and give each machine an entry of its own.';
    return only('failed', `${place} ${word} can't be a target. ${fix}`);
  }
  // Only the server knows which tags the operator has given.
  return tags.flatMap((tag) => {
    if (parseTarget(tag, []) !== null) return [];
    const meant = nearest(tag, KNOWN_TAGS);
    const fix = `a worker must have it in PERFBOT_TAGS.${meant ? ` Did you mean ${meant}?` : ''}`;
    return only('warning', `${place} ${tag} is not one of perfbot's tags, so ${fix}`);
  });
}

export function checkTargets({ targets, suites }: Config, locate: Locate): Finding[] {
  const lists = [
    { keys: ['targets'], words: targets },
    ...suites.map((suite) => ({ keys: ['suites', suite.name, 'targets'], words: suite.targets })),
  ];
  return lists.flatMap(({ keys, words = [] }): Finding[] =>
    words.length > LIMITS.targets
      ? only('failed', `${locate(keys, '')} has ${words.length} entries. Keep ${LIMITS.targets} at most.`)
      : words.flatMap((word) => checkWord(word, locate(keys, word))),
  );
}
