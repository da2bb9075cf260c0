import { describeSides, example, table, targetName } from '@perfbot/bot';
import { cellCode, formatDuration } from '@perfbot/report';
import type { Forecast } from '../jobs/forecaster.js';
import type { Links } from '../links.js';
import type { ServerSettings } from '../settings.js';
import type { Job, Run } from '../store/index.js';
import { describeState, describeTimeLeft } from './job-state.js';

/** The one comment that follows a run from the queue to its end. */
export function statusText(run: Run, jobs: Job[], forecast: Forecast, links: Links, settings: ServerSettings): string {
  const hasSuites = jobs.some(({ suite }) => suite !== null);
  const rows = jobs.map((job) => [
    ...(hasSuites ? [job.suite === null ? 'the snippet' : cellCode(job.suite)] : []),
    targetName(job.target),
    describeState(job, forecast, { namesSide: true }),
    describeTimeLeft(job, forecast),
    job.attempt > 0 ? `[log](${links.log(job)})` : '',
  ]);
  const isOver = jobs.every((job) => job.endedAt !== null);
  const { bookings, machinePlans } = forecast;
  const isStranded = jobs.some(({ id, state }) => state === 'queued' && !bookings.has(id) && !machinePlans.has(id));
  const patience = forecast.isQueueUp
    ? `A target fails when its workers have been away for ${formatDuration(settings.awaySeconds)}.`
    : 'Jobs keep their place, and start when Redis is back.';
  const asked = run.plan.asked ? `, [as asked](${run.plan.asked.url})` : '';
  return [
    `**[Run ${run.id}](${links.run(run)})** measures ${describeSides(run.repository, run.plan.request.sides)}${asked}.`,
    table([...(hasSuites ? ['Suite'] : []), 'Target', 'Status', 'Time left', 'Log'], rows),
    ...(isStranded ? [patience] : []),
    ...run.plan.statusNotes,
    ...(isOver
      ? []
      : [`Each result comes as a new comment. ${example(settings.name, `cancel ${run.id}`)} stops the run.`]),
  ].join('\n\n');
}
