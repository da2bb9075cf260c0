import { ARCHITECTURES, CLOUDS, CPU_FAMILIES, isReleaseTag, MAKERS, SYSTEMS } from '@perfbot/command';

/** From the widest to the narrowest: each is only true under those before it. */
const CPU_TRAITS = [ARCHITECTURES, MAKERS, CPU_FAMILIES];

/** One set of tags for each system that the worker can run a job in. */
export function tagSetsOf(detected: string[], given: string[], systems: string[], hasContainers: boolean): string[][] {
  const contradicts = (trait: readonly string[]): boolean =>
    given.some((tag) => trait.includes(tag)) && !detected.some((tag) => trait.includes(tag) && given.includes(tag));
  const firstWrong = CPU_TRAITS.findIndex(contradicts);
  const overruled = [...(firstWrong < 0 ? [] : CPU_TRAITS.slice(firstWrong)), ...[CLOUDS].filter(contradicts)].flat();
  // In a container, benchmarks see Linux and the image's release, never the host's.
  const hidesRelease = hasContainers || given.some(isReleaseTag);

  const kept = detected
    .filter((tag) => !overruled.includes(tag) && !(hidesRelease && isReleaseTag(tag)))
    .map((tag) => (hasContainers && SYSTEMS.includes(tag) ? 'linux' : tag));
  const tags = [...new Set([...kept, ...given])];
  const ofImages = systems.map((system) => [...tags.filter((tag) => !isReleaseTag(tag)), system]);
  return ofImages.length > 0 && !tags.some(isReleaseTag) ? ofImages : [tags, ...ofImages];
}
