import type { Benchmark } from '@perfbot/config';
import { matchesFilters } from '@perfbot/contracts/globs';
import { type CommandVariant, isAllExact, measureCommand, metricsOf, rowName, variantsOf } from '@perfbot/timing';
import type { Trial, TrialSide } from './trial.js';

/** None when the filters leave none of its variants. Another harness's names are known only once it has run. */
export function commandTrial(
  benchmark: Benchmark,
  sides: TrialSide[],
  filters: string[],
  name = benchmark.name,
): Trial[] {
  const isChosen = (variant: CommandVariant): boolean =>
    [null, ...variant.steps.map(({ part }) => part)].some((part) =>
      matchesFilters(rowName(variant.name, part), filters),
    );
  const variants = variantsOf(benchmark).filter((variant) => benchmark.format || isChosen(variant));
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
