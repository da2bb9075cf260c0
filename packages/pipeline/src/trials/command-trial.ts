import type { Benchmark } from '@perfbot/config';
import { chosenVariants, isAllExact, measureCommand, metricsOf } from '@perfbot/timing';
import type { Trial, TrialSide } from './trial.js';

/** None when the filters leave none of its variants. */
export function commandTrial(
  benchmark: Benchmark,
  sides: TrialSide[],
  filters: string[],
  name = benchmark.name,
): Trial[] {
  const variants = chosenVariants(benchmark, filters);
  if (variants.length === 0) return [];
  const trialName = name ?? benchmark.format ?? '';
  const isOnlySize = !benchmark.format && [...metricsOf(benchmark).values()].every(({ size }) => size);
  return [
    {
      name: trialName,
      sides,
      isUncertain: sides.length === 2 && !isAllExact(benchmark),
      subjects: variants
        .filter(({ steps }) => steps.length > 0 && !isOnlySize)
        .map((variant) => ({ kind: 'command', name: variant.name || trialName, sides, benchmark, variant })),
      measure: (now, method) => measureCommand(benchmark, variants, now, filters, method),
    },
  ];
}
