import type { Benchmark } from '@perfbot/config';
import { matchesFilters } from '../filter.js';
import type { JobContext } from '../job-context.js';
import type { Cast, Trial } from '../trial.js';
import { measureCommand } from './measure-command.js';
import { isAllExact, metricsOf, rowName, type Way, waysOf } from './variants.js';

/** None when the filters leave none of its variants. Another harness's names are known only once it has run. */
export function commandTrial(context: JobContext, benchmark: Benchmark, cast: Cast, name = benchmark.name): Trial[] {
  const { filters } = context.job.request;
  const isChosen = (way: Way): boolean =>
    [null, ...way.steps.map(({ part }) => part)].some((part) => matchesFilters(rowName(way.name, part), filters));
  const ways = waysOf(benchmark).filter((way) => benchmark.format || isChosen(way));
  if (ways.length === 0) return [];
  const trialName = name ?? benchmark.format ?? '';
  const isOnlySize = !benchmark.format && [...metricsOf(benchmark).values()].every(({ size }) => size);
  return [
    {
      name: trialName,
      cast,
      isUncertain: cast.length === 2 && !isAllExact(benchmark),
      subjects: ways
        .filter(({ steps }) => steps.length > 0 && !isOnlySize)
        .map((way) => ({ kind: 'command', name: way.name || trialName, cast, benchmark, way })),
      measure: (now, method) => measureCommand(context, benchmark, ways, now, method),
    },
  ];
}
