import type { Command } from '@perfbot/command';
import type { Thread } from '@perfbot/store';
import type { Context } from '../context.js';
import { cancelled } from '../words/cancellation.js';
import type { Answer, Ask } from './ask.js';

/** A worker learns of it from the answer to its next heartbeat. */
export function cancelJobs({ store }: Context, ask: Ask, command: Command, thread: Thread): Answer {
  const { writtenAt } = ask.posting;
  const pull = command.pr ?? ask.impliedPull;
  const candidates = [
    ...(command.pr === null ? store.jobs.unfinishedOfThread(thread.id, writtenAt) : []),
    ...(pull === null ? [] : store.jobs.unfinishedOfPull(ask.reader.repository.id, pull, writtenAt)),
  ];
  const isNamed = (target: string[]): boolean =>
    command.targets.length === 0 || command.targets.some((tags) => tags.every((tag) => target.includes(tag)));

  const jobs = [...new Map(candidates.map((job) => [job.id, job])).values()].filter((job) => isNamed(job.target));
  for (const job of jobs) {
    store.jobs.end(job.id, 'cancelled', Date.now());
    store.messages.hurryStatus(job.runId);
  }
  const coversThread = command.pr === null && command.targets.length === 0;
  return {
    outcome: coversThread ? 'cancel' : 'reply',
    reaction: jobs.length > 0 ? '+1' : null,
    reply: cancelled(jobs),
  };
}
