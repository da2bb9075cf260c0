import type { Workload } from '@perfbot/bot';
import { DEFAULT_HISTORY_THRESHOLD } from '@perfbot/config';
import type { Context } from '../context.js';
import { addBisection } from '../history/bisection/advance-bisection.js';
import { bisectionBegun } from '../messages/queue.js';
import type { Thread } from '../store/index.js';
import type { Answer, CommandSource } from './command-source.js';
import type { PreparedRun } from './prepare-run.js';

/** One bisection for each suite, or the snippet, and target. `prepared` has every commit of the range as a side. */
export function startBisection(
  context: Context,
  source: CommandSource,
  prepared: PreparedRun,
  workloads: Workload[],
  thread: Thread,
): Answer {
  const { plan, pull, threshold = DEFAULT_HISTORY_THRESHOLD } = prepared;
  const { repository } = source.reader;
  const commits = plan.request.sides.map(({ commit }) => commit);
  const shared = { ...plan, request: { ...plan.request, sides: [] } };
  const run = { branch: null, threadId: thread.id, pull, writtenAt: source.posting.writtenAt, plan: shared };
  const now = Date.now();
  context.store.repositories.save(repository);
  const asker = { repositoryId: repository.id, groupId: null, requester: source.posting.author.login };
  const range = { commits, run, threshold: plan.request.precise ? threshold / 2 : threshold, candidates: null };
  for (const { planned: suite, targets } of workloads) {
    for (const target of targets) addBisection(context, { ...asker, plan: { ...range, suite, target } }, now);
  }
  const reply = [bisectionBegun(repository, commits, context.settings.name), ...plan.statusNotes].join('\n\n');
  return { outcome: 'run', reaction: 'eyes', reply };
}
