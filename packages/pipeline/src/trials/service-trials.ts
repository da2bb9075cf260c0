import type { Benchmark } from '@perfbot/config';
import { failureOf, StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { SYSTEM } from '@perfbot/sandbox';
import { endpointsOf, failedResult, measureService } from '@perfbot/timing';
import type { Trial, TrialSide } from './trial.js';

const NEEDS_LINUX = failureOf(
  'measure',
  [],
  new StepError(`A service can't be measured on ${SYSTEM}, since the load generator needs Linux. Use a Linux target.`),
);

/** One for each request that the filters choose. The service's own name chooses them all. */
export function serviceTrials(benchmark: Benchmark, sides: TrialSide[], filters: string[]): Trial[] {
  const canServe = SYSTEM === 'Linux' || sides.every(({ sandbox }) => sandbox.rules.isContainer);
  return endpointsOf(benchmark)
    .filter(({ name }) => matchesFilters(name, filters) || matchesFilters(benchmark.name ?? '', filters))
    .map((endpoint) => ({
      name: endpoint.name,
      sides,
      isUncertain: sides.length === 2,
      subjects: canServe ? [{ kind: 'service', name: endpoint.name, sides, endpoint }] : [],
      measure: async (now, method) =>
        canServe ? measureService(endpoint, now, method) : failedResult(endpoint.name, NEEDS_LINUX),
    }));
}
