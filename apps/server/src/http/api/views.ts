// The store's records as the API shows them. Each field is named, so that none gets out by accident.
import type * as api from '@perfbot/contracts/api';
import { linksOf, type Repository } from '@perfbot/forge';
import type { Context } from '../../context.js';
import { QUEUE_IS_DOWN } from '../../messages/job-state.js';
import { describePlan } from '../../messages/machines.js';
import type { ChartName, Job, Run } from '../../store/index.js';

export const toTime = (at: number): string => new Date(at).toISOString();
export const toOptionalTime = (at: number | null): string | null => (at === null ? null : toTime(at));

export function repositoryView({ forges }: Context, repository: Repository): api.Repository {
  const { owner, name, url, isPrivate } = repository;
  const forge = { key: repository.forge, name: forges.nameOf(repository) };
  return { owner, name, forge, url, links: linksOf(repository), isPrivate };
}

export function chartNameView({ id, branch, suite, benchmark, metric, unit, direction }: ChartName): api.ChartName {
  return { id, branch, suite, benchmark, metric, unit, direction };
}

export function runView(site: Context, run: Run, repository: Repository): api.RunReference {
  const { id, link, origin, branch, pull, requester } = run;
  const [createdAt, sides] = [toTime(run.createdAt), run.plan.request.sides];
  return { id, link, repository: repositoryView(site, repository), origin, branch, pull, requester, createdAt, sides };
}

export function jobView({ store, forecaster }: Context, job: Job): api.Job {
  const { id, link, suite, target, state, worker, attempt, progress } = job;
  const forecast = job.endedAt === null ? forecaster.current([job]) : null;
  const summary = forecast ? null : store.pageQueries.summaryOf(id);
  const isOverdue = forecast?.overdue.has(id) ?? false;
  const secondsLeft = isOverdue ? undefined : forecast?.secondsLeft.get(id);
  const plan = state === 'queued' ? forecast?.machinePlans.get(id) : undefined;
  return {
    id,
    link,
    suite,
    target,
    state: state === 'offered' ? 'running' : state,
    worker,
    attempt,
    place: (state === 'queued' && !plan && forecast?.bookings.get(id)?.place) || null,
    machineWait: plan
      ? { isBooting: plan.kind === 'booting' || plan.kind === 'start', text: describePlan(plan) }
      : null,
    secondsLeft: secondsLeft === undefined ? null : Math.round(secondsLeft),
    isOverdue,
    progress: progress && {
      step: progress.step,
      subject: progress.subject,
      done: progress.done,
      total: progress.total,
    },
    startedAt: toOptionalTime(job.startedAt),
    endedAt: toOptionalTime(job.endedAt),
    headline: summary?.headline ?? null,
    verdict: summary?.verdict ?? null,
    reason: state === 'queued' && !plan && !forecast?.isQueueUp ? QUEUE_IS_DOWN : (summary?.reason ?? null),
    stoppedAt: summary?.stoppedAt ?? null,
    filesRemovedAt: toOptionalTime(forecast ? null : store.keptFiles.removedAt(id)),
  };
}
