import { serves } from '@perfbot/queue';
import type { Thread } from '@perfbot/store';
import type { Context } from '../context.js';
import { knownTagSets } from '../jobs/fleet.js';
import { cancelledBeforeStart } from '../words/cancellation.js';
import { tooManyJobs, tooManyRuns } from '../words/refusals.js';
import { unservedTargets } from '../words/targets.js';
import { echoCommand, trackingTitle } from '../words/tracking.js';
import type { Answer, Ask } from './ask.js';
import type { PreparedRun } from './prepare-run.js';
import { Refusal } from './refusal.js';

const DAY_MS = 86_400_000;

/** Stores the run, a job for each target, and the messages that announce it. */
export function acceptRun(context: Context, ask: Ask, prepared: PreparedRun, thread: Thread): Answer {
  const { store, log } = context;
  const { posting, reader } = ask;
  const canceller = store.commands.cancelledAfter(thread.id, posting.writtenAt, ask.receivedAt);
  if (canceller) throw new Refusal(cancelledBeforeStart(canceller));

  const fleet = context.forecaster.fleet();
  const tagSets = knownTagSets(fleet);
  const targets = prepared.targets.filter((target) => target.length === 0 || serves(tagSets, target));
  const refused = prepared.targets.filter((target) => !targets.includes(target));
  if (targets.length === 0) throw new Refusal(unservedTargets(refused, fleet));
  checkQuotas(context, posting.author.login, targets.length);

  const now = Date.now();
  const { plan } = prepared;
  const replyThreadId = openReplyThread(context, ask, prepared, thread);
  const run = store.runs.add({
    repository: reader.repository,
    threadId: thread.id,
    replyThreadId,
    pull: prepared.pull,
    requester: posting.author.login,
    isBackground: false,
    writtenAt: posting.writtenAt,
    createdAt: now,
    plan: {
      ...plan,
      statusNotes: [...(refused.length > 0 ? [unservedTargets(refused, fleet)] : []), ...plan.statusNotes],
    },
  });
  for (const target of targets) store.jobs.add(run.id, target);
  store.messages.add(replyThreadId, { kind: 'status', runId: run.id }, now);
  log.info({ run: run.id, requester: run.requester, command: posting.url }, 'Accepted a run');
  return { outcome: 'run', reaction: 'eyes', reply: null };
}

function checkQuotas({ settings, store }: Context, requester: string, newJobs: number): void {
  const unfinished = store.jobs.countUnfinishedOf(requester);
  if (unfinished + newJobs > settings.jobsPerUser) throw new Refusal(tooManyJobs(settings, unfinished, newJobs));
  const now = Date.now();
  const blocking = store.runs.timesOf(requester, now - DAY_MS).at(-settings.runsPerUserPerDay);
  if (blocking !== undefined) throw new Refusal(tooManyRuns(settings, (blocking + DAY_MS - now) / 1000));
}

/** The command's own thread, or the requester's tracking issue for the pull request, with the command echoed in it. */
function openReplyThread({ store, settings }: Context, ask: Ask, prepared: PreparedRun, thread: Thread): number {
  const { pull, trackingRepository, plan } = prepared;
  if (pull === null || trackingRepository === null || thread.trackedThreadId !== null) return thread.id;

  const now = Date.now();
  const { repository } = ask.reader;
  const requester = ask.posting.author.login;
  const pullThread = store.threads.ensure(repository, pull);
  const existing = store.threads.findTracking(trackingRepository.id, pullThread.id, requester);
  const tracking = existing ?? store.threads.addTracking(trackingRepository, pullThread.id, requester);
  const body = echoCommand(plan, repository, pull, settings.name);
  const title = trackingTitle(pull, requester);
  store.messages.add(tracking.id, existing ? { kind: 'comment', body } : { kind: 'issue', title, body }, now);
  for (const threadId of new Set(existing ? [thread.id] : [thread.id, pullThread.id])) {
    store.messages.add(threadId, { kind: 'link', trackingThreadId: tracking.id, requester }, now);
  }
  return tracking.id;
}
