import type { Benchmark } from '@perfbot/config';
import { failureOf, StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { IS_WINDOWS } from '@perfbot/sandbox';
import { endpointsOf, failedResult, measureService } from '@perfbot/timing';
import type { Trial, TrialSide } from './trial.js';

const NOT_ON_WINDOWS = failureOf(
  'measure',
  [],
  new StepError("A service can't be measured on Windows, since the load generator needs Unix. Use another target."),
);

/** One for each request that the filters choose. The service's own name chooses them all. */
export function serviceTrials(benchmark: Benchmark, sides: TrialSide[], filters: string[]): Trial[] {
  return endpointsOf(benchmark)
    .filter(({ name }) => matchesFilters(name, filters) || matchesFilters(benchmark.name ?? '', filters))
    .map((endpoint) => ({
      name: endpoint.name,
      sides,
      isUncertain: sides.length === 2,
      subjects: IS_WINDOWS ? [] : [{ kind: 'service', name: endpoint.name, sides, endpoint }],
      measure: async (now, method) =>
        IS_WINDOWS ? failedResult(endpoint.name, NOT_ON_WINDOWS) : measureService(endpoint, now, method),
    }));
}
