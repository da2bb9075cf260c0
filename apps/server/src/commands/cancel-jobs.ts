import { Refusal } from '@perfbot/bot';
import type { Command } from '@perfbot/command';
import { isSameName } from '@perfbot/forge';
import type { Context } from '../context.js';
import { stopJob } from '../jobs/job-endings.js';
import { cancelledBy } from '../messages/checks.js';
import { cancelled, noSuchRun } from '../messages/queue.js';
import type { Job, Store, Thread } from '../store/index.js';
import type { Answer, CommandSource } from './command-source.js';

export function cancelJobs(context: Context, source: CommandSource, command: Command, thread: Thread): Answer {
  const { pr, runs, targets, suites } = command;
  const candidates = runs
    ? runs.flatMap((id) => jobsOfRun(context, source, id))
    : jobsOfThread(context.store, source, command, thread);
  const isNamed = ({ target, suite, pull }: Job): boolean =>
    (pr === null || pr === pull) &&
    (targets.length === 0 || targets.some((tags) => tags.every((tag) => target.includes(tag)))) &&
    (suites.length === 0 || suites.some((name) => isSameName(name, suite ?? '')));

  const jobs = [...new Map(candidates.map((job) => [job.id, job])).values()].filter(isNamed);
  for (const job of jobs) stopJob(context, job, 'cancelled', cancelledBy(source.posting.author.login));
  const coversThread = !runs && pr === null && targets.length === 0 && suites.length === 0;
  return {
    outcome: coversThread ? 'cancel' : 'reply',
    reaction: jobs.length > 0 ? '+1' : null,
    reply: cancelled(jobs, runs?.filter((id) => !candidates.some(({ runId }) => runId === id)) ?? []),
  };
}

function jobsOfThread({ jobs }: Store, source: CommandSource, { pr }: Command, thread: Thread): Job[] {
  const { writtenAt } = source.posting;
  const pull = pr ?? source.impliedPull;
  return [
    ...(pr === null ? jobs.unfinishedOfThread(thread.id, writtenAt) : []),
    ...(pull === null ? [] : jobs.unfinishedOfPull(source.reader.repository.id, pull, writtenAt)),
  ];
}

/** Any of the repository's runs, since `status` lists them all. Another's is refused as if it didn't exist. */
function jobsOfRun({ store, settings }: Context, { reader }: CommandSource, id: number): Job[] {
  const jobs = store.jobs.ofRun(id);
  if (jobs[0]?.repositoryId !== reader.repository.id) throw new Refusal(noSuchRun(id, settings.name));
  return jobs.filter(({ endedAt }) => endedAt === null);
}
