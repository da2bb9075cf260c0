import type { Failure } from '@perfbot/results';

/** Says once what failed in the same way on several sides. */
export function mergeFailures(failures: Failure[]): Failure[] {
  const merged = new Map<string, Failure>();
  for (const failure of failures) {
    const key = JSON.stringify([failure.step, failure.message, failure.cause === 'error' ? failure.excerpt : '']);
    merged.set(key, { ...failure, sides: [...(merged.get(key)?.sides ?? []), ...failure.sides] });
  }
  return [...merged.values()];
}
