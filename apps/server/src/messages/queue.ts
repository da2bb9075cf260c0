import { commitLink, counted, example, table, targetName } from '@perfbot/bot';
import { kindOf, type Repository } from '@perfbot/forge';
import { cellCode, inlineCode } from '@perfbot/report';
import { capitalize, listOf } from '@perfbot/report/wording';
import { type Forecast, frontOfQueue } from '../jobs/forecaster.js';
import type { Job } from '../store/index.js';
import { describeState, describeTimeLeft } from './job-state.js';

const MAX_ROWS = 25;
const TRIGGERS: Partial<Record<Job['origin'], string>> = {
  schedule: 'its schedule',
  bisect: 'a bisection',
  backfill: 'a backfill',
};

/** The reply to `status`. Other repositories may be private, so their jobs are shown without names. */
export function queueText(forecast: Forecast, repository: Repository): string {
  const { jobs, fleet } = forecast;
  const present = fleet.workers.filter((worker) => worker.isPresent).length;
  const onDemand = fleet.onDemand.length > 0 ? ' and machines on demand' : '';
  const workers = `${counted(present, 'worker')} connected${onDemand}`;
  if (jobs.length === 0) return `The queue is empty, with ${workers}.`;

  const isOurs = (job: Job): boolean => job.repositoryId === repository.id;
  const shown = frontOfQueue(forecast, MAX_ROWS, isOurs);
  const rows = shown.map((job) => [
    isOurs(job) ? describeRun(job, repository) : 'another repository',
    targetName(job.target),
    describeState(job, forecast, { namesSide: isOurs(job) }),
    describeTimeLeft(job, forecast),
  ]);
  const queued = jobs.filter((job) => job.state === 'queued').length;
  return [
    `${counted(jobs.length - queued, 'job')} running and ${queued} queued, with ${workers}.`,
    table(['Run', 'Target', 'Status', 'Time left'], rows),
    ...(jobs.length > shown.length ? [`And ${jobs.length - shown.length} more.`] : []),
  ].join('\n\n');
}

function describeRun({ runId, suite, origin, branch, pull, requester }: Job, repository: Repository): string {
  return [
    suite === null ? runId : `${runId}, ${cellCode(suite)}`,
    ...(pull === null ? [] : [`on [PR ${pull}](${kindOf(repository).pullUrl(repository, pull)})`]),
    ...(branch === null ? [] : [`on ${cellCode(branch)}`]),
    `for ${requester === null ? (TRIGGERS[origin] ?? 'a push') : inlineCode(requester)}`,
  ].join(' ');
}

function runsText(ids: number[]): string {
  return `${ids.length === 1 ? 'run' : 'runs'} ${listOf(ids.map(String), String, MAX_ROWS)}`;
}

/** The jobs are as they were before the cancellation. `ended` are runs that it named too late. */
export function cancelled(jobs: Job[], ended: number[]): string {
  const late = ended.length > 0 ? `${runsText(ended)} had already ended` : null;
  if (jobs.length === 0) return `There is nothing to cancel: ${late ?? 'no such job is queued or running'}.`;
  const running = jobs.filter((job) => job.state === 'running').length;
  const runs = runsText([...new Set(jobs.map(({ runId }) => runId))]);
  const states = `${running} running and ${jobs.length - running} queued`;
  return `Cancelled ${counted(jobs.length, 'job')}: ${states}, of ${runs}.${late ? ` ${capitalize(late)}.` : ''}`;
}

export function noSuchRun(id: number, name: string): string {
  return `Nothing was cancelled: this repository has no run ${id}. ${example(name, 'status')} lists its unfinished runs, and ${example(name, `cancel -pr ${id}`)} stops those of a pull request.`;
}

export function notRunOfThread(id: number, name: string): string {
  return `Nothing was run: this thread has no run ${id}. ${example(name, 'rerun')} repeats its last one.`;
}

export function cancelledBeforeStart(canceller: string): string {
  return `Nothing was run: this command reached me late, and ${inlineCode(canceller)} has cancelled it since.`;
}

export function bisectionBegun(repository: Repository, commits: string[], name: string): string {
  const count = commits.length - 1;
  const [first = '', last = ''] = [commits[0], commits.at(-1)];
  return (
    `Bisecting ${counted(count, 'commit')}, from ${commitLink(repository, first)} to ${commitLink(repository, last)}. ` +
    `One cause takes about ${counted(count === 1 ? 1 : Math.ceil(Math.log2(count)) + 2, 'comparison')}, and I answer when I am done. ` +
    `${example(name, 'status')} shows the one under way, and ${example(name, 'cancel')} stops it.`
  );
}
