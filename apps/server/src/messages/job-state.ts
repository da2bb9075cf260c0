import type { Progress } from '@perfbot/contracts/worker';
import { cellCode, formatDuration } from '@perfbot/report';
import type { Forecast } from '../jobs/forecaster.js';
import type { Job } from '../store/index.js';
import { describePlan } from './machines.js';

const STEPS: Record<Progress['step'], string> = {
  prepare: 'Preparing',
  fetch: 'Fetching',
  build: 'Building',
  compile: 'Compiling the snippet',
  measure: 'Measuring',
  profile: 'Profiling',
  upload: 'Uploading',
};

export const QUEUE_IS_DOWN = "Waiting: the server can't use its queue (Redis)";

const MAX_OUTPUT_LENGTH = 80;

/** For a table's cell. Without `namesSide`, it holds no word from the repository. */
export function describeState(job: Job, forecast: Forecast, { namesSide }: { namesSide: boolean }): string {
  const retry = job.losses > 0 ? ` (try ${job.losses + 1}: a worker was lost)` : '';
  switch (job.state) {
    case 'queued': {
      const [booking, plan] = [forecast.bookings.get(job.id), forecast.machinePlans.get(job.id)];
      if (plan) return describePlan(plan) + retry;
      if (!forecast.isQueueUp) return QUEUE_IS_DOWN + retry;
      return (booking ? `Queued, number ${booking.place} in line` : 'Waiting: its workers are away') + retry;
    }
    case 'offered':
      return `Starting${retry}`;
    case 'running':
      return (job.progress ? describeStep(job, job.progress, namesSide) : 'Starting') + retry;
    case 'done':
      return `✅ Done in ${formatDuration(((job.endedAt ?? 0) - (job.startedAt ?? 0)) / 1000)}`;
    case 'failed':
      return '❌ Failed';
    case 'cancelled':
      return 'Cancelled';
    case 'superseded':
      return 'Superseded';
  }
}

function describeStep(job: Job, { step, subject, done, total, output }: Progress, namesSide: boolean): string {
  if (step === 'compile' && job.suite !== null) return 'Compiling the benchmarks';
  if (total > 0) return `${STEPS[step]}, ${done} of ${total} done`;
  const isOfSide = namesSide && subject !== '' && (step === 'fetch' || step === 'build');
  if (!isOfSide) return STEPS[step];
  const said = [output?.command, output?.line].flatMap((text) =>
    text ? cellCode(text.slice(0, MAX_OUTPUT_LENGTH)) : [],
  );
  return [`${STEPS[step]} ${cellCode(subject)}`, ...said].join(': ');
}

/** Coarse on purpose: it is an estimate, and each change of it costs an edit. */
export function describeTimeLeft(job: Job, forecast: Forecast): string {
  const seconds = forecast.secondsLeft.get(job.id);
  if (seconds === undefined || job.endedAt !== null) return '';
  const isInLine = job.state === 'queued' && !forecast.machinePlans.has(job.id);
  if (forecast.overdue.has(job.id)) return `${isInLine ? 'a job ahead is ' : ''}taking longer than expected`;
  // Other jobs' times say little of a build, or of a benchmark that has yet to be run.
  if (job.state === 'running' && (job.progress?.secondsLeft ?? null) === null) return '';
  if (seconds < 60) return 'under a minute';
  const grain = seconds < 15 * 60 ? 60 : seconds < 2 * 3600 ? 5 * 60 : 30 * 60;
  return `about ${formatDuration(Math.round(seconds / grain) * grain)}`;
}
