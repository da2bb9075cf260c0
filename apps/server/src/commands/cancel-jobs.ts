import type { Command } from '@perfbot/command';
import { isSameName } from '@perfbot/forge';
import type { Context } from '../context.js';
import { stopJob } from '../jobs/job-endings.js';
import { cancelledBy } from '../messages/checks.js';
import { cancelled } from '../messages/queue.js';
import type { Job, Thread } from '../store/index.js';
import type { Answer, CommandSource } from './command-source.js';

export function cancelJobs(context: Context, source: CommandSource, command: Command, thread: Thread): Answer {
  const { store } = context;
  const { writtenAt } = source.posting;
  const pull = command.pr ?? source.impliedPull;
  const candidates = [
    ...(command.pr === null ? store.jobs.unfinishedOfThread(thread.id, writtenAt) : []),
    ...(pull === null ? [] : store.jobs.unfinishedOfPull(source.reader.repository.id, pull, writtenAt)),
  ];
  const isNamed = ({ target, suite }: Job): boolean =>
    (command.targets.length === 0 || command.targets.some((tags) => tags.every((tag) => target.includes(tag)))) &&
    (command.suites.length === 0 || command.suites.some((name) => isSameName(name, suite ?? '')));

  const jobs = [...new Map(candidates.map((job) => [job.id, job])).values()].filter(isNamed);
  for (const job of jobs) stopJob(context, job, 'cancelled', cancelledBy(source.posting.author.login));
  const coversThread = command.pr === null && command.targets.length === 0 && command.suites.length === 0;
  return {
    outcome: coversThread ? 'cancel' : 'reply',
    reaction: jobs.length > 0 ? '+1' : null,
    reply: cancelled(jobs),
  };
}
