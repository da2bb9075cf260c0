import { setFailed } from '@actions/core';
import { passesGate } from '@perfbot/contracts';
import type { Inputs } from '../inputs.js';
import { type Plan, suitesOn } from '../plan.js';
import { suiteReports, type TargetResults } from './results.js';

/** Fails the job for all suites with the input `fail-on`, and otherwise for those that have it themselves. */
export function applyGate(plan: Plan, all: TargetResults[], { 'fail-on': failOn }: Pick<Inputs, 'fail-on'>): void {
  if (plan.cause.kind === 'comment') return;
  const isStopped = (results: TargetResults): boolean => {
    const reports = suiteReports(results);
    return suitesOn(plan.jobs, results.target).some((suite, index) => {
      const report = reports[index];
      return (failOn || suite?.failsOnWorse) && !(report && passesGate(report));
    });
  };
  if (plan.leftOut.some(({ failsOnWorse }) => failOn || failsOnWorse) || all.some(isStopped))
    setFailed('A benchmark is worse, or could not be compared. See the summary.');
}
