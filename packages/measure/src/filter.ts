import { matchesGlob } from '@perfbot/harness';

/** Whether any glob matches the name, with or without its parameters. */
export function matchesFilters(name: string, globs: string[]): boolean {
  const names = [name, name.split('(', 1)[0] ?? name];
  return globs.length === 0 || globs.some((glob) => names.some((one) => matchesGlob(one, glob)));
}
