import { commitLink, counted, describeSides } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { type Report, resultsOf } from '@perfbot/contracts';
import type { CheckState, Repository } from '@perfbot/forge';
import { inlineCode } from '@perfbot/report';
import { tally } from '@perfbot/report/wording';
import type { CheckResult, Job, Run } from '../store/index.js';

/** The forge shows only the last check of a name on a commit, so different comparisons have different names. */
export function checkName(name: string, { origin, plan }: Run, { suite, target }: Job): string {
  const kind = plan.isCustom ? ' (custom)' : origin === 'push' || origin === 'schedule' ? ` (${origin})` : '';
  return `${name} / ${suite}${target.length > 0 ? ` on ${formatTarget(target)}` : ''}${kind}`;
}

/** A job that goes back to the queue stays in progress. */
export function checkState(run: Run, job: Job, result: CheckResult | null, pageUrl: string): CheckState {
  const hasStarted = job.attempt > 0;
  return {
    status: result ? 'completed' : hasStarted ? 'in_progress' : 'queued',
    conclusion: null,
    title: hasStarted ? 'Running' : 'Waiting for a worker',
    summary: `Run ${run.id} measures ${describeSides(run.repository, run.plan.request.sides)}.`,
    ...result,
    detailsUrl: pageUrl,
    startedAt: job.startedAt,
    endedAt: job.endedAt,
    rerun: { label: 'Re-run', description: 'Measure the same commits again' },
  };
}

export function reportTitle(report: Report): string {
  const failures = report.failures.length > 0 ? [counted(report.failures.length, 'failure')] : [];
  const differing = resultsOf(report).some(({ outputsDiffer }) => outputsDiffer) ? ['outputs differ'] : [];
  return (
    [...failures, tally(resultsOf(report), report), ...differing].filter(Boolean).join(', ') || 'No benchmarks ran'
  );
}

export function notMeasured(reason: string): CheckResult {
  return { conclusion: 'failure', title: 'Nothing was measured', summary: reason };
}

export function stopped(state: 'cancelled' | 'superseded', reason: string): CheckResult {
  return state === 'cancelled'
    ? { conclusion: 'cancelled', title: 'Cancelled', summary: reason }
    : { conclusion: 'skipped', title: 'Superseded', summary: reason };
}

export function cancelledBy(login: string): string {
  return `${inlineCode(login)} cancelled it.`;
}

export function pullClosed(): string {
  return 'The pull request was closed before it started.';
}

export function supersededBy(repository: Repository, head: string): string {
  return `The pull request moved on to ${commitLink(repository, head)} before it started.`;
}

export function backlogCollapsed(repository: Repository, head: string): string {
  return `The branch moved on to ${commitLink(repository, head)} before it started, and that commit's run covers this one.`;
}
