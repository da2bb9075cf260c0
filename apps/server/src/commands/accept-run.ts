import { firstMistakes, nothingCouldRun, Refusal } from '@perfbot/bot';
import type { Context } from '../context.js';
import { isServed } from '../jobs/fleet.js';
import { cancelledBeforeStart } from '../messages/queue.js';
import { unservedTargets } from '../messages/targets.js';
import { echoCommand, trackingTitle } from '../messages/tracking.js';
import { ofCommand } from '../outbox/marker.js';
import { addRun } from '../runs/add-run.js';
import { checkQuotas } from '../runs/quotas.js';
import type { Thread } from '../store/index.js';
import type { MessageContent } from '../store/messages.js';
import type { Answer, CommandSource } from './command-source.js';
import type { PreparedRun } from './prepare-run.js';
import { startBisection } from './start-bisection.js';

/** Stores the run and the messages that announce it. A broken suite and an unserved target are refused alone. */
export function acceptRun(context: Context, source: CommandSource, prepared: PreparedRun, thread: Thread): Answer {
  const { store } = context;
  const { posting, reader } = source;
  const canceller = store.commands.cancelledAfter(thread.id, posting.writtenAt, source.receivedAt);
  if (canceller) throw new Refusal(cancelledBeforeStart(canceller));

  const fleet = context.forecaster.fleet();
  const sound = prepared.workloads.filter(({ mistake }) => mistake === null);
  const workloads = sound
    .map((workload) => ({ ...workload, targets: workload.targets.filter((target) => isServed(fleet, target)) }))
    .filter(({ targets }) => targets.length > 0);
  const unserved = sound.flatMap(({ targets }) => targets).filter((target) => !isServed(fleet, target));
  const refusals = [
    ...firstMistakes(prepared.workloads.flatMap(({ mistake }) => mistake ?? [])),
    ...(unserved.length > 0 ? [unservedTargets(unserved, fleet)] : []),
  ];
  if (workloads.length === 0) throw new Refusal(nothingCouldRun(refusals));
  // What a restore has lost comes back all at once, and may have its results already.
  if (posting.writtenAt > (store.timestamps.get('restore') ?? 0))
    checkQuotas(context, reader.repository, posting.author.login, workloads);

  const { plan, pull } = prepared;
  const statusNotes = [...refusals, ...plan.statusNotes];
  if (plan.asked.command.action === 'bisect') {
    return startBisection(context, source, { ...prepared, plan: { ...plan, statusNotes } }, workloads, thread);
  }
  const replyThreadId = openReplyThread(context, source, prepared, thread);
  const where = { repository: reader.repository, threadId: thread.id, replyThreadId, pull };
  const who = { origin: 'comment', requester: posting.author.login, writtenAt: posting.writtenAt } as const;
  const run = addRun(context, { ...where, ...who, plan: { ...plan, statusNotes } }, workloads);
  store.messages.add(replyThreadId, { kind: 'status', runId: run.id }, ofCommand(posting, 'status'));
  return { outcome: 'run', reaction: 'eyes', reply: null };
}

/** The command's own thread, or the requester's tracking issue for the pull request, with the command echoed in it. */
function openReplyThread(
  { store, settings }: Context,
  source: CommandSource,
  prepared: PreparedRun,
  thread: Thread,
): number {
  const { pull, trackingRepository, plan } = prepared;
  if (pull === null || trackingRepository === null || thread.trackedThreadId !== null) return thread.id;

  const { repository } = source.reader;
  const requester = source.posting.author.login;
  const pullThread = store.threads.ensure(repository, pull);
  const existing = store.threads.findTracking(trackingRepository.id, pullThread.id, requester);
  const tracking = existing ?? store.threads.addTracking(trackingRepository, pullThread.id, requester);
  const body = echoCommand(plan.asked, repository, pull, settings.name);
  const title = trackingTitle(pull, requester);
  const echo: MessageContent = existing ? { kind: 'comment', body } : { kind: 'issue', title, body };
  store.messages.add(tracking.id, echo, ofCommand(source.posting, 'echo'));
  const link: MessageContent = { kind: 'link', trackingThreadId: tracking.id, requester };
  for (const threadId of new Set(existing ? [thread.id] : [thread.id, pullThread.id])) {
    store.messages.add(threadId, link, ofCommand(source.posting, 'link'));
  }
  return tracking.id;
}
