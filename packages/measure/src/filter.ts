import { matchesGlob } from '@perfbot/harness';

/** Whether any glob matches the name, with or without its parameters, and its file and groups. */
export function matchesFilters(name: string, globs: string[]): boolean {
  const names = [name, name.split(' > ').at(-1) ?? name].flatMap((one) => [one, one.split('(', 1)[0] ?? one]);
  return globs.length === 0 || globs.some((glob) => names.some((one) => matchesGlob(one, glob)));
}
