import type { Benchmark } from '@perfbot/config';
import { matchesFilters } from '@perfbot/contracts/globs';
import { endpointsOf, measureService } from '@perfbot/timing';
import type { Trial, TrialSide } from './trial.js';

/** One for each request that the filters choose. The service's own name chooses them all. */
export function serviceTrials(benchmark: Benchmark, sides: TrialSide[], filters: string[]): Trial[] {
  return endpointsOf(benchmark)
    .filter(({ name }) => matchesFilters(name, filters) || matchesFilters(benchmark.name ?? '', filters))
    .map((endpoint) => ({
      name: endpoint.name,
      sides,
      isUncertain: sides.length === 2,
      subjects: [{ kind: 'service', name: endpoint.name, sides, endpoint }],
      measure: (now, method) => measureService(endpoint, now, method),
    }));
}
