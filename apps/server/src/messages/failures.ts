import { counted, example, signReply, targetName } from '@perfbot/bot';
import { codeBlock, formatDuration, inlineCode } from '@perfbot/report';
import type { ServerSettings } from '../settings.js';
import type { Job, Run } from '../store/index.js';

/** How a worker came to lose a job. */
export type Loss =
  { kind: 'silent' | 'restarted' | 'unclaimed' | 'stopped' | 'reclaimed' } | { kind: 'fault'; reason: string };

const LOSSES = {
  silent: 'its worker stopped answering',
  restarted: 'its worker was restarted',
  unclaimed: 'its worker never picked it up',
  stopped: 'its machine was shut down',
  reclaimed: 'its machine was taken back by the provider',
};

export function lostTooOften(tries: number, loss: Loss): string {
  const opening = `The job was tried ${tries} times. The last time,`;
  if (loss.kind === 'fault') return `${opening} its worker failed:\n\n${codeBlock(loss.reason)}`;
  return `${opening} ${LOSSES[loss.kind]}.`;
}

export function noWorkerCame(seconds: number): string {
  return `The workers for this target are away, and none came back within ${formatDuration(seconds)}.`;
}

export function jobFailed(
  { id, plan }: Run,
  job: Job,
  reason: string,
  name: string,
  links: { page: string; log: string | null; manual: string; expireOn: string },
): string {
  const subject = job.suite === null ? 'Failed' : `${inlineCode(job.suite)} failed`;
  const retry = plan.asked ? example(name, `rerun ${id}`) : '**Re-run** on its check';
  const text = [`❌ **${subject} on ${targetName(job.target)}.** ${reason}`, `${retry} tries again.`];
  return signReply(text.join('\n\n'), job.requester, links);
}

const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function expiryDate({ keepDays }: ServerSettings, now: number): string {
  return dateOf(now + keepDays * 86_400_000);
}

export function filesExpired({ keepDays, name }: ServerSettings, removedAt: number): string {
  return (
    `This job's files were removed on ${dateOf(removedAt)}. They are kept for ${counted(keepDays, 'day')}, or less when ` +
    `room is short. To measure again, comment @${name} rerun in its thread.`
  );
}
