import { setFailed } from '@actions/core';
import { formatTarget } from '@perfbot/command';
import { passesGate } from '@perfbot/contracts';
import type { Inputs } from '../inputs.js';
import type { Plan } from '../plan.js';
import { suiteReports, type TargetResults } from './results.js';

/** Fails the job for all suites with the input `fail-on`, and otherwise for those that have it themselves. */
export function applyGate(plan: Plan, all: TargetResults[], { 'fail-on': failOn }: Pick<Inputs, 'fail-on'>): void {
  if (plan.cause.kind === 'comment') return;
  const isStopped = (results: TargetResults): boolean => {
    const reports = suiteReports(results);
    const planned = plan.jobs.find(({ target }) => formatTarget(target) === formatTarget(results.target))?.suites ?? [];
    return planned.some((suite, index) => {
      const report = reports[index];
      return (failOn || suite?.failsOnWorse) && !(report && passesGate(report));
    });
  };
  if ((failOn && plan.leavesOut) || all.some(isStopped))
    setFailed('A benchmark is worse, or could not be compared. See the summary.');
}
