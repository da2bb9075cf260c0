import { inlineCode } from '@perfbot/report';
import type { Job } from '../store/index.js';
import { counted } from './formatting.js';

/** The jobs are as they were before the cancellation. */
export function cancelled(jobs: Job[]): string {
  if (jobs.length === 0) return 'There is nothing to cancel: no such job is queued or running.';
  const running = jobs.filter((job) => job.state === 'running').length;
  return `Cancelled ${counted(jobs.length, 'job')}: ${running} running and ${jobs.length - running} queued.`;
}

export function cancelledBeforeStart(canceller: string): string {
  return `Nothing was run: this command reached me late, and ${inlineCode(canceller)} has cancelled it since.`;
}
